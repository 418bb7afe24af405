import type { AppendedFormat, LogContent, LogReader, RunPart } from '../format';
import { flatten } from '../json/flatten';
import { parseJson } from '../json/parseJson';
import { asBuffer } from '../lines/encoding';
import { fileStem } from '../paths';
import type { Scalar } from '../run';
import { Chunks } from './chunks';
import { History } from './history';
import { decodeRecord, type Item, type WandbRecord } from './records';

const MAGIC = Buffer.from(':W&B\xe1\xbe', 'latin1');
/** Where W&B keeps its own bookkeeping in a config. */
const INTERNAL_KEY = '_wandb';
const RUN_PATH = /\/(?:(?:offline-)?run-\d{8}_\d{6}-[^/]+|latest-run)\/run-([^/]+)\.wandb$/;

/** Each attempt of a resumed run gets a new folder, so the run is known by its id. */
function placeOf(path: string): Pick<RunPart, 'folder' | 'name'> {
  const id = RUN_PATH.exec(path)?.[1];
  return id === undefined ? { name: fileStem(path) } : { folder: '..', name: id };
}

class RunFileReader implements LogReader {
  private readonly chunks = new Chunks((bytes) => this.take(decodeRecord(bytes)));
  private readonly history = new History();
  /** By the key that was set, so that a new value replaces all that the old one held. */
  private readonly config = new Map<string, Map<string, Scalar>>();
  private readonly facts: Pick<RunPart, 'label' | 'startedAt' | 'hints'> = {};
  private built: Pick<LogContent, 'parts' | 'problems'> | undefined;

  constructor(private readonly path: string) {}

  read(bytes: Uint8Array): number {
    return this.chunks.read(bytes);
  }

  content(tail?: Uint8Array): LogContent {
    const { parts, problems } = (this.built ??= this.build());
    return { format: 'wandb', parts, problems: [...this.chunks.problems(tail), ...problems] };
  }

  private take(record: WandbRecord): void {
    // Most records are console output and system statistics, which change nothing.
    if (Object.keys(record).length > 0) this.built = undefined;
    if (record.history) this.history.add(record.history, record.step);
    if (record.stepKey) this.history.declareStep(record.stepKey);
    if (record.runName) this.facts.label = record.runName;
    if (record.exited) this.facts.hints = { finished: true };
    this.facts.startedAt ??= record.startedAt;
    record.config?.forEach((item) => this.configure(item));
  }

  private configure({ path, json }: Item): void {
    const parsed = parseJson(json);
    if (path[0] === INTERNAL_KEY || parsed.error !== undefined) return;
    const key = path.join('.');
    this.config.set(key, flatten({ [key]: parsed.value }));
  }

  private build(): Pick<LogContent, 'parts' | 'problems'> {
    const { series, stepName, problems } = this.history.build();
    const hparams = new Map([...this.config.values()].flatMap((values) => [...values]));
    const part = { ...placeOf(this.path), ...this.facts, hparams, stepName, series };
    return { parts: series.keys.length > 0 ? [part] : [], problems };
  }
}

export const wandbRunFile: AppendedFormat = {
  mayHold: (path) => path.endsWith('.wandb'),
  recognises: ({ head }) => asBuffer(head).subarray(0, MAGIC.length).equals(MAGIC),
  open: ({ path }) => new RunFileReader(path),
};
