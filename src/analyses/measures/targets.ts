import { Refusal } from '../../refusal';
import { selectKeys } from '../../study/glob';
import { describeGap, isLoggedGap } from '../../study/sweepKeys';
import { rankColumn, type Ranked } from '../../stats/measures/ranked';
import { extent } from '../../stats/vectors';
import { inUnitOf, signOf, type ScoreColumn } from '../../study/scores/columns';
import { copiedSets } from '../../study/scores/copies';
import type { ScoreTable } from '../../study/scores/scoreTable';
import { inDomainLabelOf, labelsOf, UNNAMED_METRIC } from '../../study/setLabels';
import type { KeyInfo } from '../../study/study';
import { checksFor } from '../../study/unmatchedChoices';

/** What measures are ranked against: a score or a gap, for each model. */
export interface Target extends Ranked {
  /** As in the JSON. */
  info: {
    name: string;
    label: string;
    kind: 'gap' | 'score';
    /** The target that the others of its kind are compared with. */
    inDomain: boolean;
    /** Null where nothing shows it. Such a target can be ranked against, but picks no model. */
    higherIs: 'worse' | 'better' | null;
    definition: string;
  };
  /** Its test set, for a reader. */
  setLabel: string;
  /** Its set repeats another's scores exactly, so it is no second shift. */
  isCopy?: boolean;
  /** The test sets whose labels it uses. */
  sets: string[];
  /** The logged scores that it is made of. A derived gap's second is the training score. */
  parts: ScoreColumn[];
  /** The value that stands for 100%, or null when it is no rate. */
  fullScale: number | null;
}

/** "the sketch gap", or "acc on sketch". */
export function targetName({ info: { kind, name, label, definition } }: Target): string {
  return kind === 'score' ? definition : name === label ? name : `the ${label}`;
}

/** The targets of one kind, by default the gaps. First comes the in-domain one, or else the first gap in its place. */
export function ofKind(targets: readonly Target[], kind = targets[0].info.kind): Target[] {
  return targets
    .filter(({ info }) => info.kind === kind)
    .sort((a, b) => Number(b.info.inDomain) - Number(a.info.inDomain));
}

const inDomainSetsOf = ({ runs }: ScoreTable): string[] => runs[0].comparison.inDomain.map(({ set }) => set);

function scoreTarget(table: ScoreTable, column: ScoreColumn, label: string): Target {
  const { key, set, metric, role, isUndirected } = column.info;
  const inDomain = role === 'in-domain';
  const higherIs = isUndirected ? null : signOf(column.info) > 0 ? 'better' : 'worse';
  const definition = label === key ? key : `${metric} on ${label}`;
  return {
    ...rankColumn(column.values),
    info: { name: key, label, kind: 'score', inDomain, higherIs, definition },
    setLabel: label,
    sets: inDomain ? inDomainSetsOf(table) : [set],
    parts: [column],
    fullScale: column.fullScale,
  };
}

function gapTarget(table: ScoreTable, score: Target): Target[] {
  const [test] = score.parts;
  const trained = table.runs[0].comparison.train.find(({ kind }) => kind === test.info.kind);
  const train = trained && table.column(trained);
  if (!train || !score.info.higherIs) return [];
  if (trained.direction !== test.info.direction && !(train.fullScale && test.fullScale)) return [];
  const sign = signOf(test.info);
  // Rounding keeps gaps tied that are equal on paper.
  const values = inUnitOf(test, train).map(
    (fit, row) => Math.round(sign * (fit - test.values[row]) * 1e12) / 1e12,
  );
  const { label, inDomain, definition } = score.info;
  const terms = [`training ${test.info.metric}`, definition];
  const info: Target['info'] = {
    name: inDomain ? 'gap/iid' : `gap/${label === 'iid' ? test.info.key : label}`,
    label: inDomain ? 'IID gap' : `${label} gap`,
    ...{ kind: 'gap', inDomain, higherIs: 'worse' },
    definition: (sign > 0 ? terms : terms.toReversed()).join(' less '),
  };
  return [{ ...score, ...rankColumn(values), info, parts: [test, train] }];
}

function loggedGaps(table: ScoreTable, infos: readonly KeyInfo[]): Target[] {
  const reference = infos.find((info) => describeGap(info).inDomain);
  const columns = infos.map((info) => rankColumn(table.column(info).values));
  const ends = columns.flatMap(({ values, order }) => [values[order[0]], values[order[order.length - 1]]]);
  const [, largest] = extent(ends.map(Math.abs));
  const scale = largest <= 1 ? 1 : largest <= 100 ? 100 : null;
  return infos.map((info, at) => {
    const [{ key }, { set, isRate }, inDomain] = [info, describeGap(info), info === reference];
    const definition = isRate && scale === 100 ? `${key}, read as percent` : key;
    return {
      ...columns[at],
      info: { name: key, label: key, kind: 'gap', inDomain, higherIs: 'worse', definition },
      setLabel: set,
      sets: [set, ...(inDomain ? inDomainSetsOf(table) : [])],
      parts: [table.column(info)],
      fullScale: isRate ? scale : null,
    };
  });
}

/**
 * The logged keys that were asked for; or else gaps from the training score, and the scores themselves. `validation` is
 * the in-domain score, even if it is not among them.
 */
export function targetsOf(
  table: ScoreTable,
  keys: readonly KeyInfo[],
  chosen: readonly string[],
): { targets: Target[]; validation?: Target } {
  const asked = chosen.flatMap((name) => {
    const { items } = selectKeys(name, keys);
    if (items.length === 0)
      throw new Refusal(`The target "${name}" ${checksFor(table.runs).key(name)?.fault}`);
    return items;
  });
  // A column whose name holds no metric may have been taken for a score, but as a target it is a gap.
  const isGap = ({ role, metric }: KeyInfo): boolean => role === 'ignored' || metric === UNNAMED_METRIC;
  const isScore = ({ info }: ScoreColumn): boolean =>
    !asked.some((each) => each.key === info.key && isGap(each));
  const shifts = [...table.sets.values()].filter(isScore);
  const labels = labelsOf(shifts.map(({ info }) => info));
  const own = [table.inDomain ?? []].flat().filter(isScore);
  const [validation] = own.map((column) => scoreTarget(table, column, inDomainLabelOf(table.runs)));
  const scores = [
    validation ?? [],
    shifts.map((column, at) => scoreTarget(table, column, labels[at])),
  ].flat();
  const copies = copiedSets(table);
  for (const score of scores) score.isCopy = copies.has(score.info.name);
  if (asked.length === 0) {
    const gaps = scores.flatMap((score) => gapTarget(table, score));
    return {
      targets: [...(gaps.length > 0 ? gaps : loggedGaps(table, keys.filter(isLoggedGap))), ...scores],
      validation,
    };
  }
  const scoreOf = (info: KeyInfo): Target =>
    scores.find((score) => score.info.name === info.key) ?? scoreTarget(table, table.column(info), info.key);
  const once = [...new Set(asked)];
  const askedScores = once.filter((info) => !isGap(info)).map(scoreOf);
  return { targets: [...loggedGaps(table, once.filter(isGap)), ...askedScores], validation };
}
