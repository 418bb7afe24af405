import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { events, scalar } from '../../logs/tensorboard/writeEvents';

type Row = { step: number; val_acc: number; ood_acc: number };

const FORMATS = [
  {
    name: 'metrics.csv',
    encode: (rows: Row[]) =>
      `step,val_acc,ood_acc\n${rows.map((row) => `${Object.values(row).join()}\n`).join('')}`,
  },
  { name: 'log.jsonl', encode: (rows: Row[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('') },
  {
    name: 'events.out.tfevents.1.host',
    encode: (rows: Row[]) =>
      events(
        rows.flatMap(({ step, ...scores }) =>
          Object.entries(scores).map(([tag, value]) => scalar(tag, step, value)),
        ),
      ),
  },
  {
    name: 'trainer_state.json',
    encode: (rows: Row[]) => JSON.stringify({ global_step: rows.length, log_history: rows }, null, 2),
    isRewritten: true,
  },
];

/** Runs start over at this length, so that the data, and with it the memory it needs, stays level. */
const MOST_ROWS = 200;

/** A simulated training job that does to its log all that real ones do. */
export class Writer {
  private rows: Row[] = [];
  private step = 0;
  private written = 0;
  private readonly format;
  private readonly file;

  constructor(
    root: string,
    index: number,
    private readonly random: () => number,
  ) {
    this.format = FORMATS[index % FORMATS.length];
    this.file = `${root}/run${index}/${this.format.name}`;
  }

  act() {
    const choice = this.random();
    const folder = dirname(this.file);
    fs.mkdirSync(folder, { recursive: true });
    if (choice < 0.02 || this.rows.length >= MOST_ROWS) this.startOver();
    else if (choice < 0.07) this.step = Math.max(0, this.step - 3);
    else if (choice < 0.1) fs.writeFileSync(`${folder}/hparams.yaml`, `lr: ${this.random()}\n`);
    else if (choice < 0.14) this.replace();
    else if (choice < 0.16 && this.written > 0) fs.cpSync(folder, `${folder}-copy`, { recursive: true });
    else if (choice < 0.18) fs.rmSync(`${folder}-copy`, { recursive: true, force: true });
    else this.log(choice < 0.35);
  }

  /** Ends with a whole record, so that a live reader and a fresh one have no torn line to disagree on. */
  finish() {
    fs.mkdirSync(dirname(this.file), { recursive: true });
    fs.rmSync(`${dirname(this.file)}-copy`, { recursive: true, force: true });
    this.log(false);
  }

  private startOver() {
    fs.rmSync(this.random() < 0.5 ? this.file : dirname(this.file), { recursive: true, force: true });
    [this.rows, this.step, this.written] = [[], 0, 0];
  }

  /** As rsync does. */
  private replace() {
    const bytes = Buffer.from(this.format.encode(this.rows));
    fs.writeFileSync(`${this.file}.partial~`, bytes);
    fs.renameSync(`${this.file}.partial~`, this.file);
    this.written = bytes.length;
  }

  /** A torn write leaves the file as a killed writer would, until the next one completes it. */
  private log(torn: boolean) {
    this.rows.push({ step: ++this.step, val_acc: this.random(), ood_acc: this.random() });
    const bytes = Buffer.from(this.format.encode(this.rows));
    const end = bytes.length - (torn ? 1 + Math.floor(this.random() * 20) : 0);
    if (this.format.isRewritten) fs.writeFileSync(this.file, bytes.subarray(0, end));
    else fs.appendFileSync(this.file, bytes.subarray(this.written, end));
    this.written = end;
  }
}
