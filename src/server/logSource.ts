import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { LogContent } from '../logs/format';
import type { Activity, ServerSettings } from '../protocol';
import { LogFollower } from '../workspace/logFollower';
import type { LogSnapshot } from '../workspace/logIndex';

const REPORT_EVERY_MS = 200;

async function parseOnAThread(workerData: object): Promise<LogContent | undefined> {
  const [content] = await once(new Worker(join(__dirname, 'parser.js'), { workerData }), 'message');
  return content as LogContent | undefined;
}

/** The logs under the configured roots, with study files as they stand in the editor, saved or not. */
export class LogSource {
  follower: LogFollower | null = null;
  private followed = '';
  private onDisk: LogSnapshot | null = null;

  constructor(
    private readonly host: {
      openText(path: string): string | undefined;
      onSnapshot(snapshot: LogSnapshot): void;
      onActivity(activity: Activity | null): void;
    },
  ) {}

  async follow({ roots, exclude, confineTo }: ServerSettings): Promise<void> {
    const followed = JSON.stringify([roots, exclude, confineTo]);
    if (followed === this.followed) return;
    this.followed = followed;
    this.follower?.dispose();
    let [nextReport, isReporting] = [Date.now() + REPORT_EVERY_MS, false];
    this.follower = new LogFollower({
      roots,
      exclude,
      confineTo,
      parseApart: (source) => parseOnAThread({ ...source, confineTo }),
      onProgress: (done, total) => {
        if (Date.now() < nextReport) return;
        [nextReport, isReporting] = [Date.now() + REPORT_EVERY_MS, true];
        this.host.onActivity({ label: 'Reading logs', done, total, cancellable: false });
      },
      onSnapshot: (snapshot) => {
        this.onDisk = snapshot;
        this.publish();
      },
    });
    await this.follower.start();
    // Later reads are small, and a progress bar at each would only flicker.
    nextReport = Infinity;
    if (isReporting) this.host.onActivity(null);
  }

  publish(): void {
    if (!this.onDisk) return;
    const studyFiles = this.onDisk.studyFiles.map((file) => ({
      ...file,
      text: this.host.openText(file.path) ?? file.text,
    }));
    this.host.onSnapshot({ ...this.onDisk, studyFiles });
  }
}
