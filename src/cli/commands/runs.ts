import { bucketsOf } from '../../buckets';
import { pointCount, seriesOf } from '../../logs/seriesTable';
import { spaced, tableLines } from '../../render/terminal';
import { assumptionsOf } from '../../study/assumptions';
import { type Experiment, experimentNamed, experimentsOf } from '../../study/experiments';
import { fieldsOf, readingLine, whereOf, whoDecided } from '../../study/fields';
import type { Study, StudyRun } from '../../study/study';
import { usedFirst } from '../../analyses/queries/setQueries';
import { csvCell } from '../../text/csvCell';
import { count, listOf } from '../../text/phrases';
import {
  collect,
  type Command,
  EXPERIMENT_FLAG,
  flag,
  JSON_FLAG,
  READING_FLAGS,
  STUDY_FLAGS,
} from '../flags';
import { withStudy } from '../loadStudy';
import { assumptionLines, printJson, printLines } from '../output';

const MOST_ROWS = 40;
const MOST_LAYOUTS = 5;
const PIECE_LENGTH = 64 * 1024;

function idsOf(runs: readonly StudyRun[]): string {
  const ids = runs.map(({ id }) => id);
  return listOf(ids, 2);
}

function cutTable(header: readonly string[], rows: readonly string[][], all: boolean): string[] {
  if (all || rows.length <= MOST_ROWS) return tableLines(header, rows);
  const more = `${count(rows.length - MOST_ROWS, 'more row')}; --all lists them.`;
  return [...tableLines(header, rows.slice(0, MOST_ROWS)), more];
}

/** The Reading. Fields that were decided alike share a row. */
function fieldLines({ name, runs }: Experiment, all: boolean): string[] {
  const alike = bucketsOf(fieldsOf(runs), (field) =>
    [whereOf(field), field.meaning, whoDecided(field), field.why ?? ''].join('\0'),
  );
  const rows = [...alike].map(([cells, fields]) => {
    const names = fields.map((field) => field.name);
    return [listOf(names, all ? Infinity : 2), ...cells.split('\0')];
  });
  if (rows.length === 0) return [];
  return [
    `Reading of ${name}. ${readingLine(runs)}`,
    ...cutTable(['Field', 'In', 'Meaning', 'From', 'Why'], rows, all),
    '--column NAME=MEANING, --path, --key and --line change it.',
  ];
}

function keyLines(alike: readonly StudyRun[], all: boolean): string[] {
  const { inDomain, ood, otherMetrics } = alike[0].comparison;
  const compared = new Set([...inDomain, ...ood].map(({ key }) => key));
  const keys = new Set(
    [ood.filter(({ isAveraged }) => isAveraged), ...new Set(alike.map((run) => run.keys))].flat(),
  );
  const rows = usedFirst([...keys], compared).map(
    ({ key, role, set, metric, isUndirected, direction, reason }) => {
      const isScore = role !== 'ignored' && role !== 'measure';
      const score = isScore ? [set, metric, isUndirected ? 'unknown' : direction] : ['', '', ''];
      return [key, role, compared.has(key) ? 'yes' : '', ...score, reason];
    },
  );
  return [
    `Keys of ${idsOf(alike)}`,
    ...cutTable(['Key', 'Role', 'Compared', 'Set', 'Metric', 'Better', 'Why'], rows, all),
    ...assumptionLines(assumptionsOf({ runs: alike })),
    ...(ood.length > 0 && otherMetrics.length > 0
      ? [`--metric can switch to ${listOf(otherMetrics, 5)}.`]
      : []),
  ];
}

/** The runs, then the roles of their keys: once for all the runs that share them. */
function runsLines(study: Study, all: boolean): string[] {
  const experiments = experimentsOf(study);
  const runs = experiments.flatMap((experiment) => experiment.runs);
  const listed = experiments.map(({ name, runs: own }) => [name, String(own.length), idsOf(own)]);
  const rows = runs.map(({ id, log, checkpoints, comparison: { inDomain, ood, tooManySets } }) => {
    const home = listOf(inDomain.map(({ set }) => set)) || 'none';
    return [id, log.format, String(checkpoints), home, String(tooManySets ?? ood.length)];
  });
  const layouts = [...bucketsOf(runs, ({ comparison }) => comparison).values()];
  const shown = all ? layouts : layouts.slice(0, MOST_LAYOUTS);
  return spaced([
    listed.length > 1 ? cutTable(['Experiment', 'Runs', 'Such as'], listed, all) : [],
    cutTable(['Run', 'Format', 'Checkpoints', 'In-domain', 'OOD sets'], rows, all),
    ...(all ? experiments : experiments.slice(0, 1)).map((experiment) => fieldLines(experiment, all)),
    ...shown.map((alike) => keyLines(alike, all)),
    shown.length < layouts.length ? ['Other runs have other keys. --all lists them.'] : [],
  ]);
}

function runsJson(study: Study): object {
  const runs = study.runs.map(({ id, log: { format }, series: logged, checkpoints, hparams, keys }) => {
    const series = keys.map(({ key, set, metric, role }) => ({
      key,
      set,
      metric,
      role,
      points: pointCount(logged, key),
    }));
    return { id, format, checkpoints, hparams: Object.fromEntries(hparams), series };
  });
  const experiments = experimentsOf(study).map(({ name, runs: own }) => {
    const reading = fieldsOf(own).map(({ name: field, place, meaning, by, why = null }) => {
      return { field, place, meaning, by, why };
    });
    return { name, runs: own.map(({ id }) => id), reading };
  });
  return { runs, experiments, problems: study.problems.map((each) => ({ ...each, misnomer: undefined })) };
}

export const RUNS: Command<{ files?: boolean }> = {
  name: 'runs',
  description: 'list the runs that were found, and the role of each key',
  flags: [
    ...STUDY_FLAGS,
    flag('--hparam <key>', 'a numeric column that is a hyperparameter; repeat it for more', collect),
    flag('--all', 'list every run and key, however many'),
    flag('--files', 'list how each file was read, and what was left out'),
    JSON_FLAG,
  ],
  run: (paths, flags, output) =>
    withStudy(paths, flags, output, (whole) => {
      const study = experimentNamed(whole, flags.experiment);
      const files = flags.files ? whole.files : undefined;
      if (flags.json) return printJson(output, { ...runsJson(study), files });
      const lines = files?.map(({ file, detail }) => `${file}: ${detail}`);
      printLines(output, lines ?? runsLines(study, flags.all ?? false));
    }),
};

export const EXPORT: Command = {
  name: 'export',
  description: 'print every value that was read, as CSV: run,step,key,value',
  flags: [...READING_FLAGS, EXPERIMENT_FLAG],
  async run(paths, flags, output) {
    const { runs } = await withStudy(paths, flags, output, (whole) =>
      experimentNamed(whole, flags.experiment),
    );
    let piece = 'run,step,key,value\n';
    for (const { series, id } of runs) {
      for (const key of series.keys) {
        const [runCell, keyCell] = [csvCell(id), csvCell(key)];
        const { steps, values } = seriesOf(series, key);
        for (let point = 0; point < steps.length; point++) {
          piece += `${runCell},${steps[point]},${keyCell},${values[point]}\n`;
          if (piece.length < PIECE_LENGTH) continue;
          await output.out(piece);
          piece = '';
        }
      }
    }
    await output.out(piece);
  },
};
