import type { Role, Run } from '../logs/run';
import { seriesOf } from '../logs/seriesTable';
import type { Group, KeyInfo, Study, StudyOverrides, StudyRun } from './study';

/** Turns runs into a study, keeping what has not changed since the last build. */
export class StudyBuilder {
  private readonly cache = new WeakMap<Run, StudyRun>();

  constructor(private readonly overrides: StudyOverrides = {}) {}

  build(runs: readonly Run[], _studyFiles: readonly { path: string; text: string }[], now: number): Study {
    const studyRuns = runs.map((run) => {
      const studyRun = this.cache.get(run) ?? this.resolve(run, now);
      this.cache.set(run, studyRun);
      return studyRun;
    });
    const members = new Map<string, StudyRun[]>();
    for (const run of studyRuns) {
      const { groupBy, perRun } = run.settings;
      const shared = [...run.hparams].filter(([name]) =>
        groupBy.length ? groupBy.includes(name) : name !== 'seed',
      );
      const name =
        perRun || shared.length === 0 ? run.run.id : shared.map((pair) => pair.join('=')).join(', ');
      members.set(name, [...(members.get(name) ?? []), run]);
    }
    const groups = [...members].map(([name, runs]): Group => ({
      name,
      runs,
      hparams: new Map(
        [...runs[0].hparams].filter(([key, value]) => runs.every((run) => run.hparams.get(key) === value)),
      ),
    }));
    return { runs: studyRuns, groups, studyFiles: [], problems: [] };
  }

  private resolve(run: Run, now: number): StudyRun {
    const {
      inDomain,
      ood,
      regressor = 'gam',
      method = 'pearson',
      groupBy = [],
      perRun = false,
      lambda,
      across,
    } = this.overrides;
    const keys = run.series.keys.map((key): KeyInfo => {
      const hint = run.hints.keys?.get(key);
      const isInDomain = inDomain ? inDomain.includes(key) : /^(id|val)(_|$)/.test(key);
      const isOod = ood ? ood.includes(key) : !key.startsWith('train');
      const role: Role = isInDomain
        ? 'in-domain'
        : isOod
          ? 'ood'
          : key.startsWith('train')
            ? 'train'
            : 'ignored';
      const direction = hint?.direction ?? (/loss|err/.test(key) ? 'lower' : 'higher');
      return {
        key,
        set: key.replace(/[_/](acc|loss|err)\w*$/, ''),
        metric: 'acc',
        role,
        direction,
        source: 'guess',
        reason: 'From its name.',
      };
    });
    const withRole = (role: Role): KeyInfo[] => keys.filter((key) => key.role === role);
    return {
      run,
      hparams: run.hparams,
      keys,
      comparison: {
        metric: 'acc',
        otherMetrics: [],
        inDomain: withRole('in-domain'),
        inDomainCandidates: [],
        ood: withRole('ood'),
        train: withRole('train'),
      },
      sets: run.hints.sets ?? new Map(),
      checkpoints: Math.max(0, ...keys.map(({ key }) => seriesOf(run.series, key).steps.length)),
      size: null,
      growing: now - run.modifiedAt < 300_000 && !run.hints.finished,
      settings: { regressor, method, groupBy, perRun, lambda, across },
      studyFile: null,
    };
  }
}
