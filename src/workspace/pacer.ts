const SLICE_MS = 5;

/** Lets long work share its thread, and stop when it is no longer wanted. */
export class Pacer {
  stopped = false;
  private sliceEnd = 0;

  /** Gives the event loop a turn, if it has not had one for a few milliseconds. */
  async pause(): Promise<void> {
    if (performance.now() < this.sliceEnd) return;
    await new Promise((resolve) => setImmediate(resolve));
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}
