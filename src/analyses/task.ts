/** An analysis's link to whoever asked for it. */
export interface Task {
  /** Call between units of work. It throws when the work has gone stale, so cache each unit before the next. */
  progress(label: string, done: number, total: number): void;
}

export const UNWATCHED: Task = { progress: () => undefined };
