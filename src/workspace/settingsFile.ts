import CRC32 from 'crc-32';
import { FollowedFile, type ReadingRules } from './followedFile';

const MOST_BYTES = 4 * 2 ** 20;

/** A small file that is parsed whole: a study file, or hyperparameters beside a run. */
export class SettingsFile<T> extends FollowedFile {
  value: T | undefined;
  private checksum: number | undefined;

  constructor(
    path: string,
    rules: ReadingRules,
    private readonly parse: (bytes: Uint8Array) => T | Promise<T>,
  ) {
    super(path, rules);
  }

  protected async load(): Promise<boolean> {
    const bytes = this.rules.disk.readWhole(this.path, MOST_BYTES);
    const checksum = CRC32.buf(bytes);
    if (checksum === this.checksum) return false;
    this.value = await this.parse(bytes);
    this.checksum = checksum;
    return true;
  }

  protected forget(): boolean {
    const hadValue = this.value !== undefined;
    this.value = this.checksum = undefined;
    return hadValue;
  }
}
