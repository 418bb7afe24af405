import type { Run, Scalar } from '../logs/run';
import { lastValue, pointCount, seriesOf } from '../logs/seriesTable';
import { lazily, memo } from '../memo';
import { modelSize } from '../reading/names/model';
import { trainedOn } from './facts/origin';
import { countCheckpoints } from './facts/steps';
import { readStudyFile, type CheckedFile } from './file/readStudyFile';
import { grouper, withGroups } from './groups';
import { InTraining } from './inTraining';
import { Layouts } from './layouts';
import type { LoggedKeys, Roles } from './roles/resolveRoles';
import { withSharedKeys } from './roles/respell';
import { setFactsOf } from './roles/setFacts';
import { asFolder, folderOf, rulebookOf, type Rules } from './rules';
import { filterByFiles, filterStudy } from './scores/filters';
import type { Study, StudyOverrides, StudyRun, StudyText } from './study';
import { unmatchedChoices } from './unmatchedChoices';

/** Turns runs into a study. What has not changed since the last build stays the same object. */
export class StudyBuilder {
  private readonly layouts = new Layouts();
  private readonly inTraining = new InTraining();
  private readonly group = grouper();
  private readonly withoutFile: (run: Run) => Rules;
  private files: readonly (CheckedFile & { folder: string; rulesOf(run: Run): Rules })[] = [];

  constructor(private readonly overrides: StudyOverrides = {}) {
    this.withoutFile = rulebookOf(null, overrides);
  }

  /** `now` is in milliseconds since 1970. */
  build(runs: readonly Run[], studyFiles: readonly StudyText[], now: number): Study {
    this.files = studyFiles.map(({ path, text, isAbove }) => {
      const last = this.files.find(({ file }) => file.path === path);
      if (last?.file.text === text && last.file.isAbove === isAbove) return last;
      const checked = readStudyFile(path, text);
      const file = Object.assign(checked.file, { isAbove });
      return { ...checked, folder: folderOf(file), rulesOf: rulebookOf(file, this.overrides) };
    });
    const deepestFirst = this.files.toSorted((a, b) => b.folder.length - a.folder.length);
    const layoutOf = this.layouts.assign(runs);
    const growing = this.inTraining.growingAmong(runs, now);
    const described = runs.map((run) => {
      const governing = deepestFirst.find(({ folder }) => asFolder(run.folder).startsWith(folder));
      return this.describe(run, governing?.rulesOf ?? this.withoutFile, layoutOf(run), growing.has(run));
    });
    const kept = filterByFiles(withSharedKeys(described), this.files, this.overrides.filters);
    const faults = this.files.flatMap((checked) => [
      ...checked.problems,
      ...unmatchedChoices(checked, described),
    ]);
    const study = {
      runs: kept.runs,
      studyFiles: this.files.map(({ file }) => file),
      problems: [...faults, ...kept.problems],
      lastTrained: this.inTraining.latest,
      filteredOut: runs.length - kept.runs.length,
    };
    const whole = withGroups(study, () => this.group(kept.runs));
    return filterStudy(whole, this.overrides.filters);
  }

  private readonly describe = memo(describeRun, (run, ...inputs) => ({ owner: run, inputs }));
}

function describeRun(run: Run, rulesOf: (run: Run) => Rules, layout: LoggedKeys, growing: boolean): StudyRun {
  const rules = rulesOf(run);
  const { settings, studyFile } = rules;
  const roles = rules.rolesOf(layout, trainedOn(run, studyFile));
  const { comparison, hparamKeys } = roles;
  // A row with blank cells has fewer keys than its table.
  const own = run.series.keys.length === roles.keys.length ? undefined : new Set(run.series.keys);
  const keys = own ? roles.keys.filter(({ key }) => own.has(key)) : roles.keys;
  const sets = run.hints.sets ? setFactsOf(roles.keys, rules, run.hints.sets) : roles.sets;
  const checkpoints = countCheckpoints(run, keys);
  return withSize(
    withHparams({ run, hparamKeys, keys, comparison, sets, checkpoints, growing, settings, studyFile }),
  );
}

// Most questions about a large table never ask for these of each row.
const withSize = lazily('size', modelSize);
const withHparams = lazily('hparams', hparamsOf);

/** The run's own, and the columns that hold one value. A learning rate that changes is a series, not a setting. */
function hparamsOf({
  run,
  hparamKeys,
}: { run: Run } & Pick<Roles, 'hparamKeys'>): ReadonlyMap<string, Scalar> {
  let hparams: Map<string, Scalar> | undefined;
  for (const { key, isChosen } of hparamKeys) {
    const last = lastValue(run.series, key) ?? NaN;
    if (run.hparams.has(key) || !Number.isFinite(last)) continue;
    const isSettled = isChosen || pointCount(run.series, key) === 1;
    if (isSettled || seriesOf(run.series, key).values.every((value) => value === last))
      (hparams ??= new Map(run.hparams)).set(key, last);
  }
  return hparams ?? run.hparams;
}
