import { join } from 'node:path';
import { bucketsOf } from '../../buckets';
import type { FileEdit } from '../../study/editStudyFile';
import { escapeGlob } from '../../study/glob';
import { asFolder, folderOf, runNames } from '../../study/rules';
import { inDomainKeys } from '../../study/setLabels';
import { isTested, type KeyInfo, type Study, type StudyEdit, type StudyRun } from '../../study/study';

/** Choices made in the editor, which are saved and undone as one. */
export interface EditRequest {
  edits: StudyEdit[];
  /** The run that they were made on. Without it they hold for the ids that they list, or else for all runs. */
  run?: string;
  /** Choices hold for all runs with the same roles, unless this narrows them. */
  reach?: 'run' | 'group';
}

/** The study file that governs a run, else a new one at the root that holds it. */
function studyFileOf({ studyFile, log }: StudyRun, roots: readonly string[]): string {
  const root = roots.find((each) => asFolder(log.folder).startsWith(asFolder(each)));
  return studyFile?.path ?? join(root ?? log.folder, 'ood-lens.yaml');
}

function reached(study: Study, chosen: StudyRun, reach: EditRequest['reach']): readonly StudyRun[] {
  if (reach === 'run') return [chosen];
  if (reach === 'group') return study.groups.find(({ runs }) => runs.includes(chosen))?.runs ?? [chosen];
  return study.runs.filter(({ comparison }) => comparison === chosen.comparison);
}

/** The role edits that leave each set with one role, and counted once. */
function forSets(edit: StudyEdit, { keys, comparison }: StudyRun): FileEdit[] {
  if (edit.kind !== 'role' && edit.kind !== 'in-domain') return [edit];
  const testedBeside = (name: string): KeyInfo[] => {
    const set = keys.find(({ key }) => key === name)?.set ?? name;
    return keys.filter((other) => other.set === set && other.key !== name && isTested(other));
  };
  if (edit.kind === 'in-domain') {
    return [{ ...edit, relatives: edit.keys.flatMap(testedBeside).map(({ key }) => key) }];
  }
  return edit.keys.flatMap((name): FileEdit[] => {
    const info = keys.find(({ key }) => key === name);
    const others = testedBeside(name);
    if (info?.role === edit.role) return [];
    if (info && edit.role === null) {
      return [{ ...edit, keys: [name], relatives: [info.set, ...others.map(({ key }) => key)] }];
    }
    if (
      info &&
      edit.role === 'ignored' &&
      others.length > 0 &&
      comparison.ood.some(({ key }) => key === name)
    ) {
      // The set goes with the key that stands for it, or its loss would be left as OOD.
      const whole = [name, ...others.map(({ key }) => key)];
      const isAllOfIt = info.set !== '' && !keys.some((other) => other.set === info.set && !isTested(other));
      return [isAllOfIt ? { ...edit, keys: [info.set], relatives: whole } : { ...edit, keys: whole }];
    }
    if (!info?.set || edit.role !== 'ood' || others.length === 0) return [{ ...edit, keys: [name] }];
    // A key that is named outright is used whatever its metric, beside the one that its set already has.
    const relatives = [info, ...others.filter(({ role }) => role !== 'ood')].map(({ key }) => key);
    return [{ ...edit, keys: [info.set], relatives }];
  });
}

/** A statement goes into the study file nearest to its logs, which may have no runs yet. */
function planReading(
  study: Study,
  edit: StudyEdit & { kind: 'read' },
  roots: readonly string[],
): { path: string; edits: FileEdit[] } {
  const deepestFirst = study.studyFiles.map(folderOf).sort((a, b) => b.length - a.length);
  const folder = [...deepestFirst, ...roots.map(asFolder)].find((each) =>
    edit.files.startsWith(escapeGlob(each)),
  );
  if (folder === undefined)
    throw new Error('These logs lie in several folders that were opened, so nothing was saved.');
  return {
    path: join(folder, 'ood-lens.yaml'),
    edits: [{ ...edit, files: edit.files.slice(escapeGlob(folder).length) }],
  };
}

/** Whether a choice made for one run, if written for all, could upset the other. */
function couldUpset(run: StudyRun, other: StudyRun): boolean {
  const roles = new Map(run.keys.map(({ key, role }) => [key, role]));
  if (other.keys.some(({ key, role }) => (roles.get(key) ?? role) !== role)) return true;
  const { inDomain, ood } = other.comparison;
  const hasItsOwn = inDomain.length > 0 && inDomainKeys(other) !== inDomainKeys(run);
  return hasItsOwn && (inDomain[0].source === 'file' || ood.some(({ key }) => roles.has(key)));
}

/** Every name that the study file at `path`, which may not exist yet, could match a run by. The first is its id. */
function namesOfRun(run: StudyRun, path: string): string[] {
  return runNames(run, { path, text: '', claims: [], content: {} });
}

/**
 * Names these runs and no others by their places, since an id depends on which folders were opened. If allowed, it
 * gives the deepest folder that holds just them, which also covers the runs yet to be made there.
 */
function namesFor(runs: StudyRun[], others: StudyRun[], path: string, mayBeFolder: boolean): string[] {
  const taken = new Set(others.flatMap((other) => namesOfRun(other, path)));
  const names = runs.map(
    (run) => namesOfRun(run, path).find((name, at) => at > 0 && !taken.has(name)) ?? run.id,
  );
  const folders = [...names[0].matchAll(/\//g)].map(({ index }) => names[0].slice(0, index + 1));
  const folder = mayBeFolder && folders.findLast((prefix) => names.every((name) => name.startsWith(prefix)));
  const isTheirs = folder && ![...taken].some((name) => asFolder(name).startsWith(folder));
  return isTheirs ? [folder] : [...new Set(names)];
}

/** What to write, and into which study files. `roots` are the folders that are followed. */
export function planEdit(
  { study }: { study: Study },
  { edits, run: id, reach, roots }: EditRequest & { roots: string[] },
): { path: string; edits: FileEdit[] }[] {
  const [first] = edits;
  if (first.kind === 'read') return [planReading(study, first, roots)];
  const listed = new Set(edits.flatMap((edit) => ('runs' in edit && edit.runs) || []));
  const candidates = listed.size > 0 ? study.runs.filter((run) => listed.has(run.id)) : study.runs;
  const chosen = candidates.find((run) => id === undefined || listed.size > 0 || run.id === id);
  if (!chosen) throw new Error(`${id ?? 'The run'} is not among the logs any more, so nothing was saved.`);
  const byFile = bucketsOf(study.runs, (run) => studyFileOf(run, roots));
  const wanted = new Set(id === undefined || listed.size > 0 ? candidates : reached(study, chosen, reach));
  const resolved = edits.flatMap((edit) => forSets(edit, chosen));

  return [...byFile].flatMap(([path, governed]) => {
    const runs = governed.filter((run) => wanted.has(run));
    if (runs.length === 0) return [];
    const others = governed.filter((run) => !wanted.has(run));
    const kinds = [...bucketsOf(others, ({ comparison }) => comparison).values()];
    const isNarrow = reach || kinds.some(([other]) => listed.size > 0 || couldUpset(chosen, other));
    const scope = isNarrow ? namesFor(runs, others, path, !reach) : undefined;
    const placed = resolved.flatMap((edit): FileEdit | [] => {
      const { kind } = edit;
      if (kind === 'add-claim' || kind === 'remove-claim') return governed.includes(chosen) ? edit : [];
      if ((kind === 'role' && edit.role === null) || (kind === 'describe' && edit.direction === null))
        return { ...edit, runs: namesOfRun(runs.includes(chosen) ? chosen : runs[0], path) };
      if (kind === 'describe' || kind === 'metric') return { ...edit, runs: reach && scope };
      return kind === 'role' || kind === 'in-domain' || kind === 'control' ? { ...edit, runs: scope } : edit;
    });
    return placed.length > 0 ? { path, edits: placed } : [];
  });
}
