import { count } from '../../text/phrases';
import type { LogProblem } from '../format';

const MOST_LISTED = 5;
/** A record is held in memory whole, so one longer than this is not read. */
export const LARGEST_RECORD = 64 << 20;

/** The places at which a file of checksummed records is damaged. A stretch of damage counts once. */
export class Damage {
  /** True from a damaged record until the next sound one. */
  isOpen = false;
  private readonly offsets: number[] = [];
  private total = 0;
  private firstOversized: number | undefined;

  note(offset: number): void {
    if (this.isOpen) return;
    this.isOpen = true;
    if (++this.total <= MOST_LISTED) this.offsets.push(offset);
  }

  noteOversized(offset: number): void {
    this.firstOversized ??= offset;
  }

  problems(): LogProblem[] {
    const messages = this.offsets.map(
      (offset) => `The record at byte ${offset} is corrupt and was left out. The sound records were read.`,
    );
    if (this.total > MOST_LISTED) {
      messages.push(`The file is corrupt in ${count(this.total - MOST_LISTED, 'more place')}.`);
    }
    if (this.firstOversized !== undefined) {
      const place = `starting with the one at byte ${this.firstOversized}`;
      messages.push(`Records of over ${LARGEST_RECORD >> 20} MiB were left out, ${place}.`);
    }
    return messages.map((message) => ({ message }));
  }
}
