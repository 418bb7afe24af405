import type { KeyHint, Role } from '../run';
import { KNOWN, type Dialect, type Declared, type Sheet } from '../sheet/sheet';
import { flatten, isObject, type JsonObject } from './parseJson';

const SCORE = /^env(\d+)_(in|out)(?:_(.+))?$/;
/** SWAD's means over the domains. */
const MEAN = /^(train|test)_(in|out)$/;
/** Paths differ between runs that are alike in every setting. `args.hparams` repeats `hparams`. */
const NOT_SETTINGS = ['output_dir', 'data_dir', 'hparams'];
const NAME_BY = ['dataset', 'algorithm', 'test_envs', 'hparams_seed', 'trial_seed', 'seed'];

/** Forks nest the list, give one number, or keep it among the hyperparameters. SWAD's lists all runs of a sweep. */
function testDomains(record: JsonObject): number[] | undefined {
  const holders = [record.args, record, record.hparams].filter(isObject);
  const listed = holders
    .map((holder) => holder.real_test_envs ?? holder.test_envs ?? holder.test_env)
    .find((value) => value !== undefined && value !== null);
  return listed === undefined ? undefined : (JSON.stringify(listed).match(/\d+/g) ?? []).map(Number);
}

/** `in` and `out` are two splits of one domain. Only `in` of a training domain was trained on. */
function roleOf(split: string, isTestDomain: boolean): Role {
  if (isTestDomain) return split === 'in' ? 'ood' : 'ignored';
  return split === 'in' ? 'train' : 'in-domain';
}

function factsOf(record: JsonObject): Declared {
  const args = flatten(record.args);
  for (const name of NOT_SETTINGS) args.delete(name);
  const hparams = new Map([...flatten(record.hparams), ...args]);
  const tested = testDomains(record);
  if (!tested) return { hparams };
  hparams.set('test_envs', JSON.stringify(tested));
  const keys = new Map<string, KeyHint>();
  for (const key of Object.keys(record)) {
    const [, domain, split, metric = 'acc'] = SCORE.exec(key) ?? [];
    if (MEAN.test(key)) keys.set(key, { role: 'ignored' });
    else if (domain)
      keys.set(key, { set: `env${domain}`, metric, role: roleOf(split, tested.includes(Number(domain))) });
  }
  return { hparams, hints: { keys } };
}

/** Each record repeats its run's arguments, which tell apart runs that share a file. */
export class DomainBedRuns {
  private readonly runs = new Map<string, string>();
  private readonly facts = new Map<string, Declared>();
  readonly dialect: Dialect = { ...KNOWN, format: 'domainbed', nameBy: NAME_BY, facts: this.facts };

  fills(sheet: Sheet): boolean {
    return this.runs.size > 0 && sheet.columns.some(({ name }) => SCORE.test(name));
  }

  /** The record's scores, with its run in place of its arguments. Undefined unless it is DomainBed's. */
  row(record: JsonObject): JsonObject | undefined {
    if (!isObject(record.args) && !('test_envs' in record)) return undefined;
    const { args, hparams, ...scores } = record;
    if (!Object.keys(scores).some((key) => SCORE.test(key))) return undefined;
    const signature = JSON.stringify(
      [args, hparams, { tested: testDomains(record) }].map((settings) =>
        [...flatten(settings)].sort(([a], [b]) => (a < b ? -1 : 1)),
      ),
    );
    let run = this.runs.get(signature);
    if (run === undefined) {
      this.runs.set(signature, (run = String(this.runs.size)));
      this.facts.set(run, factsOf(record));
    }
    return { ...scores, run };
  }
}
