import { readLogs } from './readLogs';
import type { LogSnapshot } from './snapshot';

export interface LogFollowerOptions {
  roots: string[];
  exclude?: string[];
  confineTo?: string[];
  pollMs?: number;
  onSnapshot(snapshot: LogSnapshot): void;
  onProgress?(filesRead: number, filesFound: number): void;
}

export class LogFollower {
  private timer?: NodeJS.Timeout;

  constructor(private readonly options: LogFollowerOptions) {}

  async start(): Promise<void> {
    await this.rescan();
    this.timer = setInterval(() => void this.rescan(), this.options.pollMs ?? 2000);
  }

  hint(path: string): void {
    if (path) void this.rescan();
  }

  async rescan(): Promise<void> {
    this.options.onSnapshot(await readLogs(this.options.roots));
  }

  dispose(): void {
    clearInterval(this.timer);
  }
}
