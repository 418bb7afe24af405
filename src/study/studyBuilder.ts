import { compareText } from '../logs/assembly/draft';
import { isTable, type Log } from '../logs/rows';
import { memo } from '../memo';
import { readStudyFile, type CheckedFile } from './file/readStudyFile';
import { grouper, withGroups } from './groups';
import { InTraining } from './inTraining';
import { Layouts } from './layouts';
import { withSharedKeys } from './roles/respell';
import { asFolder, folderOf, rulebookOf, type Rulebook } from './rules';
import { filterByFiles, filterStudy } from './scores/filters';
import type { Study, StudyOverrides, StudyText } from './study';
import { describeLog } from './studyRun';
import { unmatchedChoices } from './unmatchedChoices';

/** Turns runs into a study. What has not changed since the last build stays the same object. */
export class StudyBuilder {
  private readonly layouts = new Layouts();
  private readonly inTraining = new InTraining();
  private readonly group = grouper();
  private readonly withoutFile: Rulebook;
  private files: readonly (CheckedFile & { folder: string; rulesOf: Rulebook })[] = [];

  constructor(private readonly overrides: StudyOverrides = {}) {
    this.withoutFile = rulebookOf(null, overrides);
  }

  /** `now` is in milliseconds since 1970. */
  build(logs: readonly Log[], studyFiles: readonly StudyText[], now: number): Study {
    this.files = studyFiles.map(({ path, text, isAbove }) => {
      const last = this.files.find(({ file }) => file.path === path);
      if (last?.file.text === text && last.file.isAbove === isAbove) return last;
      const checked = readStudyFile(path, text);
      const file = Object.assign(checked.file, { isAbove });
      return { ...checked, folder: folderOf(file), rulesOf: rulebookOf(file, this.overrides) };
    });
    const deepestFirst = this.files.toSorted((a, b) => b.folder.length - a.folder.length);
    const layoutOf = this.layouts.assign(logs);
    const growing = this.inTraining.growingAmong(logs, now);
    const described = logs.flatMap((log) => {
      const governing = deepestFirst.find(({ folder }) => asFolder(log.folder).startsWith(folder));
      return this.describe(log, governing?.rulesOf ?? this.withoutFile, layoutOf(log), growing.has(log));
    });
    // The logs come in the order of their ids, and a table's rows in that of its file.
    if (logs.some(isTable)) described.sort((a, b) => compareText(a.id, b.id));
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
      filteredOut: described.length - kept.runs.length,
    };
    const whole = withGroups(study, () => this.group(kept.runs));
    return filterStudy(whole, this.overrides.filters);
  }

  private readonly describe = memo(describeLog, (log, ...inputs) => ({ owner: log, inputs }));
}
