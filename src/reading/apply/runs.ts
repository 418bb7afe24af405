import type { Found, LogContent, RunPart } from '../../logs/format';
import { type Name } from '../../logs/names';
import { LIMITS, refusedFor, contentOf } from '../../logs/problemList';
import { labelsAt, partsOfRows } from '../../logs/rows';
import type { Scalar } from '../../logs/run';
import { REPEATED } from '../../logs/seriesBuilder';
import type { Dialect, Declared } from '../../logs/sheet/sheet';
import type { Grouping, RowGroup } from './grouping';
import { nameRuns } from './runNames';
import type { Values } from './values';

/** Makes runs of a sheet's groups of rows. `ownName` is that of the file's run, for rows that name no other. */
export function runsOf(grouping: Grouping, values: Values, dialect: Dialect, ownName?: string): LogContent {
  const { sheet, layout, groups, joinedByOrder } = grouping;
  const { format } = dialect;
  // A model's row keeps an offset for every key, filled or not.
  if (layout.listsModels && groups.length * sheet.columns.length > LIMITS.valuesInFile)
    return refusedFor(format, 'valuesInFile');
  if (groups.length > LIMITS.runsInFile) return refusedFor(format, 'runsInFile');
  const facts = factsOf(grouping, dialect);
  const names = namesOf(grouping, facts, dialect, ownName);
  const { labels, settings, unsteady } = values.labels(groups);
  const folder = dialect.place?.folder;

  const history = (group: RowGroup, at: number): Found => {
    const own = facts.at(at);
    const run = {
      folder,
      ...names[at],
      hparams: labelsAt(labels, at),
      settings: groups.length > 1 ? labelsAt(settings, at) : undefined,
      stepName: sheet.columns[layout.step ?? 0].name,
      hints: own?.hints,
    };
    const built = values.history(group, run, groups.length > 1);
    const keys = values.hintsFor(built.parts);
    for (const [restart, part] of built.parts.entries()) {
      if (keys) part.hints = { keys, ...part.hints };
      if (own) part.hparams = new Map([...run.hparams, ...statedFor(own, restart, built.parts.length)]);
    }
    return built;
  };

  // A table of several models is one part.
  const table = (): Found => {
    const series = values.table(groups);
    if (series.values.length === 0) return {};
    const keys = values.hintsFor([{ series }]);
    const whole: RunPart = {
      folder,
      hparams: new Map(),
      isFinal: dialect.isFinal && groups.length === 1,
      stepName: null,
      series,
      hints: keys && { keys },
      rows: { names, labels, settings, keepsBlanks: layout.listsModels },
    };
    const staysWhole = groups.length > 1 && (dialect.facts?.size ?? 0) <= 1 && values.examples.size === 0;
    const parts = staysWhole ? [whole] : partsOfRows(whole);
    for (const [at, part] of parts.entries()) {
      const own = facts.at(at);
      part.examples = values.examples.get(groups[at]);
      if (own) part.hparams = new Map([...part.hparams, ...own.hparams]);
      if (own?.hints) part.hints = { ...part.hints, ...own.hints };
    }
    return { parts };
  };

  const found = layout.step === undefined ? [table()] : groups.map(history);
  const widths = found.flatMap(({ parts = [] }) => parts.map(({ series }) => series.keys.length));
  if (widths.some((keys) => keys > LIMITS.keys)) return refusedFor(format, 'keys');
  const problems = grouping.problems.list();
  if (joinedByOrder && layout.isLong && widths.some((keys) => keys > 1)) problems.push(joinedByOrder);
  return contentOf(format, [
    {
      problems,
      omitted: [['in rows or columns such as Mean, which sum up the others', grouping.summaryValues]],
    },
    ...found,
    {
      omitted: [
        [REPEATED, values.repeats],
        ['of settings that change within a run', unsteady],
      ],
    },
  ]);
}

/** What the file states of each group apart from its rows. Empty where it states nothing. */
function factsOf({ sheet, layout, groups }: Grouping, { facts }: Dialect): (Declared | undefined)[] {
  if (!facts?.size) return [];
  const run = layout.identity.find((column) => sheet.columns[column].name === 'run') ?? -1;
  const shared = layout.step === undefined ? facts.get('') : undefined;
  return groups.map(({ rows }) => facts.get(String(sheet.cell(rows[0], run) ?? '')) ?? shared);
}

/** The stated settings of one of the runs that were appended to a file. Where it is unclear whose they are, those that never changed. */
function statedFor(
  { hparams, earlier = [] }: Declared,
  position: number,
  runs: number,
): Iterable<[string, Scalar]> {
  if (position === runs - 1) return hparams;
  if (earlier.length === runs - 1) return earlier[position];
  return [...hparams].filter(([name, value]) => earlier.every((other) => other.get(name) === value));
}

function namesOf(
  grouping: Grouping,
  facts: (Declared | undefined)[],
  dialect: Dialect,
  ownName?: string,
): Name[] {
  const { sheet, layout, groups, stepless } = grouping;
  const hasSteps = layout.step !== undefined;
  const hasRunColumn = layout.identity.some((column) => layout.columns[column].as === '');
  const isAlone = groups.length === 1 && (stepless.length === 0 || layout.identity.length === 0);
  if (isAlone && hasSteps && !dialect.isObject && (dialect.nameBy || !hasRunColumn))
    return [{ name: ownName }];
  if (dialect.nameBy) {
    const hparams = facts.map((own) => own?.hparams);
    const traits = new Set([...dialect.nameBy, ...hparams.flatMap((map) => [...(map?.keys() ?? [])])]);
    return nameRuns(groups.length, [...traits], 0, (run, trait) => hparams[run]?.get(trait));
  }
  const naming = layout.decisions.filter(({ names }) => names);
  // Groups know a seed in a name only as "seed".
  const columns = new Map(naming.map(({ at, as }) => [as === 'seed' ? as : sheet.columns[at].name, at]));
  const always = naming.findLastIndex(({ names }) => names === 'always') + 1;
  const names = nameRuns(
    groups.length,
    [...columns.keys()],
    always,
    (run, trait) => sheet.cell(groups[run].rows[0], columns.get(trait) ?? 0),
    (trait) => layout.columns[columns.get(trait) ?? 0].as ?? trait,
  );
  // Lines that name no run belong to the file's own.
  const isUnnamed = ({ rows }: RowGroup): boolean =>
    naming.every(
      ({ at, isLogged, tellsRuns }) => (isLogged && !tellsRuns) || sheet.cell(rows[0], at) === undefined,
    );
  return hasSteps || groups.length === 1
    ? names.map((name, run) => (isUnnamed(groups[run]) ? { name: ownName } : name))
    : names;
}
