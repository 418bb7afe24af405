import { bucketsOf } from '../study/buckets';
import type { StudyRun } from '../study/study';

/** Sweeps on different data often log the same keys, as DomainBed's do. */
const NAMES_THE_DATA = /(^|[._/])(dataset|task|benchmark)(_name)?$/i;

/** Splits runs by the data that they were trained on, and by `hparams`. A part's name is "" if nothing splits them. */
export function byData(runs: readonly StudyRun[], hparams: readonly string[] = []): Map<string, StudyRun[]> {
  const differs = (name: string): boolean =>
    runs.some((run) => run.hparams.get(name) !== runs[0].hparams.get(name));
  const data = [...runs[0].hparams.keys()].filter((name) => NAMES_THE_DATA.test(name) && differs(name));
  const names = [...new Set([...hparams, ...data])];
  return bucketsOf(runs, (run) =>
    names.flatMap((name) => (run.hparams.has(name) ? `${name}=${run.hparams.get(name)}` : [])).join(', '),
  );
}

/** Where names clash, adds the in-domain sets if those differ, and else a run's id. */
export function toldApart<Part extends { name: string; runs: readonly StudyRun[] }>(
  parts: readonly Part[],
): Part[] {
  return [...bucketsOf(parts, ({ name }) => name).values()].flatMap((namesakes) => {
    if (namesakes.length === 1) return namesakes;
    const inDomain = namesakes.map(({ runs }) =>
      runs[0].comparison.inDomain.map(({ set, key }) => set || key).join(', '),
    );
    const enough = new Set(inDomain).size === namesakes.length;
    return namesakes.map((part, at) => {
      const mark = enough ? `in-domain: ${inDomain[at] || 'unknown'}` : `with ${part.runs[0].run.id}`;
      return { ...part, name: `${part.name} (${mark})` };
    });
  });
}
