import { BENCHMARKS, type Catalogue } from '../benchmarks/catalogue';
import { memo, memoByName } from '../memo';
import type { TrainingData } from '../reading/keys/inDomain';
import { asList, type StudyChoices, type Names } from './file/content';
import { compileGlob } from './glob';
import type { Layer } from './roles/choices';
import { resolveRoles, type LoggedKeys, type Roles } from './roles/resolveRoles';
import type { AnalysisSettings, StudyFile, StudyOverrides } from './study';
import { type StudyRun } from './study';

/** All the choices that govern some runs, with the roles that they give to each layout. */
export class Rules {
  readonly settings: AnalysisSettings = { regressor: 'gam', method: 'pearson', groupBy: [], perRun: false };
  readonly catalogue: Catalogue;
  /** A sweep may train on any number of data sets, so none of these is ever dropped. */
  private readonly rolesByData = memo<[LoggedKeys], Map<string, Roles>>(() => new Map());

  constructor(
    readonly layers: readonly Layer[],
    readonly studyFile: StudyFile | null,
  ) {
    this.catalogue = BENCHMARKS.extendedBy(studyFile?.content.benchmarks);
    for (const { analysis = {} } of layers) {
      const { 'group-by': groupBy, 'per-run': perRun = groupBy && false, ...rest } = analysis;
      // A penalty that suits one regressor means something else to another.
      if (rest.regressor && rest.regressor !== this.settings.regressor) delete this.settings.lambda;
      const given = Object.entries({ ...rest, perRun, groupBy: groupBy && asList(groupBy) });
      Object.assign(this.settings, Object.fromEntries(given.filter(([, value]) => value !== undefined)));
    }
  }

  rolesOf(layout: LoggedKeys, trainedOn: TrainingData): Roles {
    const byData = this.rolesByData(layout);
    const under = (data: TrainingData): Roles => {
      const name = [...data.stated, '', ...data.inPath].join('\n');
      if (!byData.has(name)) byData.set(name, resolveRoles(layout, this, data));
      return byData.get(name) as Roles;
    };
    const plain = under({ stated: [], inPath: [] });
    return trainedOn.stated.length + trainedOn.inPath.length > 0 ? under(plain.bearing(trainedOn)) : plain;
  }
}

export type Placed = Pick<StudyRun, 'id' | 'idParts' | 'log'>;
export type Rulebook = (run: Placed) => Rules;

/** Gives each run the rules of one study file, or of none, under the flags. */
export function rulebookOf(studyFile: StudyFile | null, overrides: StudyOverrides): Rulebook {
  const content = studyFile?.content ?? {};
  const blocks = content.runs ?? [];
  const rulesOf = memoByName((matches) => {
    const measures = { keys: asMeasures(Object.keys(content.measures?.keys ?? {})) };
    const stated = [measures, content, ...blocks.filter((_, at) => matches[at] === '1')];
    const layers = stated.map((choices): Layer => ({ ...choices, source: 'file' }));
    return new Rules([...layers, layerOf(overrides)], studyFile);
  });
  return (run) => rulesOf(blocks.map(({ match }) => Number(isMatched(run, match, studyFile))).join(''));
}

function asMeasures(names: readonly string[]): StudyChoices['keys'] {
  return Object.fromEntries(names.map((name) => [name, { role: 'measure' }]));
}

function layerOf(flags: StudyOverrides): Layer {
  const { control, open, direction, metric, hparams, regressor, lambda, method, across, bar, perRun } = flags;
  const lists = [flags.inDomain, flags.ood, flags.groupBy];
  const [inDomain, ood, groupBy] = lists.map((names) => (names?.length ? names : undefined));
  const analysis = { regressor, lambda, method, across, bar, 'group-by': groupBy, 'per-run': perRun };
  const roles = { 'in-domain': inDomain, ood, hparams, keys: asMeasures(flags.measures ?? []) };
  return { source: 'flag', ...roles, control, open, direction, metric, analysis };
}

/** A path with forward slashes and one at the end, so that "starts with" means "lies in". */
export function asFolder(path: string): string {
  return path.replaceAll('\\', '/').replace(/\/?$/, '/');
}

export function folderOf({ path }: StudyFile): string {
  return asFolder(path).replace(/[^/]*\/$/, '');
}

/** An id depends on which folder was opened, so a run also goes by its place relative to the study file. */
export function runNames(
  { id, idParts, log: { folder, files } }: Placed,
  studyFile: StudyFile | null,
): string[] {
  if (!studyFile) return [id];
  const relative = (path: string): string => asFolder(path).slice(folderOf(studyFile).length, -1);
  const place = relative(folder);
  // Without its folders, the id is the same wherever it is seen from.
  const ownName = id.slice(idParts.folders.length + Number(idParts.folders !== ''));
  const named = ownName && [place, ownName].filter(Boolean).join('/');
  return [id, place, relative(files[0]), named].filter(Boolean);
}

export function isMatched(run: Placed, globs: Names, studyFile: StudyFile | null): boolean {
  const names = runNames(run, studyFile);
  return asList(globs).some((glob) => names.some(compileGlob(glob).matches));
}
