import type { LogProblem } from '../format';
import { INCOMPLETE, type LineSyntax } from '../lines/lineReader';
import { fileName, folderName } from '../paths';
import { problemAt, ProblemList } from '../problemList';
import type { Role, SetFacts } from '../run';
import { KNOWN, Sheet, type Dialect, type Declared } from '../sheet/sheet';
import { TRAINING_STEPS } from '../wandb/history';
import { DomainBedRuns } from './domainBed';
import { flatten, isObject, objectOf, parseRecord, type JsonObject } from './parseJson';
import { putRecord } from '../../reading/guess/records';

/** Blank lines, comments, a Markdown fence, and the brackets of an array with one record a line. */
const DECORATION = /^(|[[\]]|```\w*|(#|\/\/).*)$/s;
const SETTINGS_KEYS = ['config', 'args', 'hparams', 'hyperparameters'];
/** The newest version of the probe's format that this reader knows. */
const PROBE_VERSION = 1;
const ROLES: readonly Role[] = ['train', 'in-domain', 'ood', 'baseline', 'measure', 'ignored'];

function runOf({ run }: JsonObject): string {
  return typeof run === 'string' || typeof run === 'number' ? String(run).trim() : '';
}

function setFacts({ role, size, classes, majority, kind, made_from: madeFrom }: JsonObject): SetFacts {
  const numbers = Object.entries({ size, classes, majority });
  return Object.fromEntries([
    ...Object.entries({ role }).filter(() => ROLES.includes(role as Role)),
    ...numbers.filter(([, value]) => Number.isFinite(value) && Number(value) > 0),
    ...Object.entries({ madeFrom, kind }).filter(([, value]) => typeof value === 'string'),
  ]);
}

/** Adds what a line of the probe's, with the key "ood_lens", declares to what was known of its run. */
function declare(known: Declared | undefined, line: JsonObject): Declared {
  const [sets, skippedMeasures] = [new Map(known?.hints?.sets), new Map(known?.hints?.skippedMeasures)];
  for (const [name, facts] of Object.entries(objectOf(line.sets)))
    if (isObject(facts)) sets.set(name, { ...sets.get(name), ...setFacts(facts) });
  for (const [measure, reason] of Object.entries(objectOf(line.skipped)))
    if (typeof reason === 'string') skippedMeasures.set(measure, reason);
  const finished = typeof line.finished === 'boolean' ? line.finished : known?.hints?.finished;
  const hparams = new Map([...(known?.hparams ?? []), ...flatten(line.hparams)]);
  return { ...known, hparams, hints: { sets, skippedMeasures, finished } };
}

/** JSON Lines, with the writers that need more than its records: DomainBed, MMEngine and the probe. */
export class JsonLinesSyntax implements LineSyntax {
  readonly sheet = new Sheet();
  readonly problems = new ProblemList();
  readonly patience = 100;
  private readonly domainBed = new DomainBedRuns();
  private readonly facts = new Map<string, Declared>();
  /** The runs that have had a row since they last stated their settings. */
  private readonly withRows = new Set<string>();
  private probeVersion?: number;
  private lastTrainingStep?: number;
  /** Undefined until a line has any text. */
  private sawRecord?: boolean;

  constructor(private readonly path: string) {}

  take(text: string, line: number): void {
    const record = this.recordIn(text);
    if (record === undefined) return;
    this.sawRecord ||= text.trimStart().startsWith('{');
    if (typeof record === 'string') return this.problems.add(line, `${record}, so it was left out`);
    if ('ood_lens' in record) return this.takeDeclaration(record, line);
    const run = runOf(record);
    const settings = SETTINGS_KEYS.find((key) => isObject(record[key]));
    if (settings && !Object.values(record).some((value) => typeof value === 'number'))
      return this.state(run, { hparams: flatten(record[settings]) }, true);
    const facts = this.facts.get(run);
    if (facts?.hints?.finished) this.state(run, declare(facts, { finished: false }), false);
    this.withRows.add(run);
    const loss = this.addRow(record, line);
    if (loss) this.problems.add(line, loss);
    if (typeof record.step === 'number' && 'iter' in record && 'data_time' in record)
      this.lastTrainingStep = record.step;
  }

  takeTail(text: string, line: number): LogProblem | undefined {
    const record = this.recordIn(text);
    if (typeof record === 'string') return problemAt(line, INCOMPLETE);
    const loss = record && !('ood_lens' in record) && this.addRow(record, line);
    return loss ? problemAt(line, loss) : undefined;
  }

  dialect(tail = ''): Dialect {
    const { path, sheet } = this;
    const last = objectOf(this.recordIn(tail));
    const declares = typeof last.ood_lens === 'number' && last.ood_lens <= PROBE_VERSION;
    const facts = declares
      ? new Map(this.facts).set(runOf(last), declare(this.facts.get(runOf(last)), last))
      : this.facts;
    const has = (...names: string[]): boolean =>
      names.every((name) => sheet.columns.some((column) => column.name === name));
    const known = { ...KNOWN, facts };
    if (declares || this.probeVersion !== undefined) return { ...known, format: 'ood-lens', steps: ['step'] };
    if (this.domainBed.fills(sheet)) return this.domainBed.dialect;
    if (has('_step', '_runtime') || has('_step', '_timestamp')) {
      const place = folderName(path) === 'files' ? { folder: '..' } : undefined;
      return { ...known, format: 'wandb', steps: [...TRAINING_STEPS, '_step'], ignored: /^_/, place };
    }
    if (has('training_iteration', 'time_total_s'))
      return { ...known, format: 'ray', steps: ['training_iteration'] };
    if (has('iteration', 'total_loss') && fileName(path) === 'metrics.json')
      return { ...known, format: 'detectron2' };
    // MMEngine writes each record twice: to scalars.json, and to a file named for the time.
    if (folderName(path) === 'vis_data') return { ...known, format: 'mmengine', place: { folder: '..' } };
    if (this.lastTrainingStep !== undefined) return { ...known, format: 'mmengine' };
    return { format: 'jsonl', facts };
  }

  whyNoRecords(): string | undefined {
    if (this.sheet.columns.length > 0) return 'Its records hold no scores.';
    return this.sawRecord === false ? 'Its lines are not JSON objects.' : undefined;
  }

  /** Undefined for a line that is passed over. */
  private recordIn(line: string): JsonObject | string | undefined {
    const text = line.trim();
    return DECORATION.test(text) || (this.probeVersion ?? 0) > PROBE_VERSION ? undefined : parseRecord(text);
  }

  /** Settings that are stated again below some rows may be those of another run. */
  private state(run: string, facts: Declared, givesSettings: boolean): void {
    const { hparams = new Map(), earlier = [] } = this.facts.get(run) ?? {};
    const isLaunch = givesSettings && this.withRows.delete(run);
    this.facts.set(run, { ...facts, earlier: isLaunch ? [...earlier, hparams] : earlier });
  }

  private takeDeclaration(record: JsonObject, line: number): void {
    const [version, run] = [record.ood_lens, runOf(record)];
    if (typeof version !== 'number')
      return this.problems.add(line, 'has no format version under "ood_lens", so it was left out');
    this.probeVersion = version;
    const isNewer = `is in version ${version} of the probe's format, and this OOD Lens reads up to version ${PROBE_VERSION}`;
    if (version > PROBE_VERSION) this.problems.add(line, `${isNewer}. Update OOD Lens to read on`);
    else this.state(run, declare(this.facts.get(run), record), isObject(record.hparams));
  }

  private addRow(record: JsonObject, line: number): string | undefined {
    const { lastTrainingStep } = this;
    let row = this.domainBed.row(record) ?? record;
    // MMEngine's validation records hold the epoch in `step`. They score the weights of the last iteration.
    if (lastTrainingStep !== undefined && !('iter' in record) && typeof record.step === 'number')
      row = { ...record, step: Math.max(record.step, lastTrainingStep) };
    if (!('_step' in record)) return putRecord(this.sheet, row, line);
    // W&B describes images, tables and histograms in objects that have a `_type`.
    const scalars = Object.entries(row).filter(([, value]) => !('_type' in objectOf(value)));
    return putRecord(this.sheet, Object.fromEntries(scalars), line, '.');
  }
}
