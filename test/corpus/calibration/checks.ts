/** Each check scores the product's answers on runs, seeds or models that the answer never saw. */
import { planFor } from '../../../src/analyses/correlate/plan';
import type { PairTable } from '../../../src/analyses/shared/pairs/pairTable';
import { chanceOfZ, DEFAULT_BAR } from '../../../src/stats/carryOver';
import { ALPHA, benjaminiHochberg } from '../../../src/stats/distributions';
import { fitSet, prepareControl } from '../../../src/stats/partial/fit';
import { correlatePair, testPair } from '../../../src/stats/partial/pair';
import { mean, median } from '../../../src/stats/vectors';
import { seededRandom } from '../../bench/calibration/simulate';
import {
  analyse,
  analyseModels,
  atRows,
  first,
  IN_DOMAIN,
  lengthOf,
  type Scores,
  setsOf,
  thinned,
} from './realRuns';

type Outcome = Record<string, number | boolean>;

function meansOf(outcomes: Outcome[]): Record<string, number> {
  const fields = Object.keys(outcomes[0]);
  const means = fields.map((field) => [field, mean(outcomes.map((outcome) => Number(outcome[field])))]);
  return { ...Object.fromEntries(means), pairs: outcomes.length };
}

/** The truth is the plain chance, not drawn toward any mean. A pair with no interval counts as unanswered. */
function score(table: PairTable, others: PairTable[]): Outcome[] {
  const keys = [...table.sets.keys()];
  return keys.flatMap((a, at) =>
    keys.slice(at + 1).flatMap((b) => {
      const truth = mean(
        others.flatMap((other) => other.pair(a, b) ?? []).map(({ evidence }) => chanceOfZ(evidence.carry.z)),
      );
      const { chance = 0.5, ci = [0, 1], answer = 'unknown' } = table.pair(a, b)?.carryOver ?? {};
      if (Number.isNaN(truth)) return [];
      return {
        carries: truth >= DEFAULT_BAR,
        yes: answer === 'yes',
        answered: answer !== 'unknown',
        wrong: answer === (truth >= DEFAULT_BAR ? 'no' : 'yes'),
        covered: ci[0] <= truth && truth <= ci[1],
        error: Math.abs(chance - truth),
      };
    }),
  );
}

/** The answer from a part of one run, against the mean of the family's other runs at full length. */
export function oneRunAgainstTheRest(families: Scores[][], cut: (scores: Scores) => Scores) {
  return meansOf(
    families.flatMap((runs) => {
      const whole = runs.map((scores) => analyse(scores));
      return runs.flatMap((scores, at) => score(analyse(cut(scores)), whole.toSpliced(at, 1)));
    }),
  );
}

/** Each run with the next, cut to one length. */
function neighbours(families: Scores[][], most: number): [Scores, Scores][] {
  return families.flatMap((runs) =>
    runs.map((own, at): [Scores, Scores] => {
      const other = runs[(at + 1) % runs.length];
      const length = Math.min(most, lengthOf(own), lengthOf(other));
      return [thinned(own, length), thinned(other, length)];
    }),
  );
}

/** The p of each set of one run with each other set of another, controlled for the first run's in-domain score. */
function crossedPs(own: Scores, other: Scores): number[] {
  const control = prepareControl(Float64Array.from(own[IN_DOMAIN]), {
    regressor: 'gam',
    method: 'pearson',
    rows: 'checkpoints',
  });
  const [left, right] = [own, other].map((scores) =>
    setsOf(scores).map((key) => fitSet(control, scores[key])),
  );
  return left.flatMap((a, i) =>
    right.slice(i + 1).map((b) => {
      const pair = correlatePair(a, b);
      return 'problem' in pair ? 1 : testPair(pair).p;
    }),
  );
}

/** Sets from independent runs are unrelated. `ever` looks again at every checkpoint, with q over the run's pairs. */
export function acrossSeeds(families: Scores[][]) {
  return meansOf(
    neighbours(families, 80).flatMap(([own, other]) => {
      const lengths = Array.from({ length: lengthOf(own) - 7 }, (_, at) => at + 8);
      const looks = lengths.map((n) => crossedPs(first(own, n), first(other, n)));
      const qs = looks.map((ps) => benjaminiHochberg(ps));
      const short = crossedPs(thinned(own, 20), thinned(other, 20));
      return short.map((p, pair) => ({
        at20: p < ALPHA,
        atEnd: looks.at(-1)![pair] < ALPHA,
        ever: qs.some((each) => each[pair] < ALPHA),
        everAlone: looks.some((each) => each[pair] < ALPHA),
      }));
    }),
  );
}

/** Every set comes from another run, so that only the level's own noise could make them agree. */
export function levelNull(runs: Scores[], sets: number) {
  const length = Math.min(...runs.map(lengthOf));
  const keys = setsOf(runs[0]);
  return meansOf(
    runs.flatMap((_, shift) => {
      const mixed = Array.from({ length: sets }, (_, at) => {
        const key = keys[(at + 2 * shift) % keys.length];
        return [key, thinned(runs[(shift + at) % runs.length], length)[key]];
      });
      return analyse(Object.fromEntries(mixed)).pairs.map(({ evidence, carryOver, p }) => ({
        plain: 0.5 + Math.asin(evidence.partial) / Math.PI,
        chance: carryOver.chance,
        yes: carryOver.answer === 'yes',
        significant: p < ALPHA,
      }));
    }),
  );
}

/** What a pilot of each run foretells against what came, for up to three seeds and 80 checkpoints. */
export function forecasts(families: Scores[][], cut: (scores: Scores) => Scores) {
  return families.flatMap((runs) =>
    runs.flatMap((own, at) => {
      const pilot = analyse(cut(own));
      const seeds = [0, 1, 2].map((next) => runs[(at + next) % runs.length]);
      const longest = Math.min(80, ...seeds.map(lengthOf));
      return [
        [3, 20],
        [1, longest],
        [3, longest],
      ].map(([amount, checkpoints]) => {
        const { width, answeredRange } = planFor(pilot, { seeds: amount, checkpoints }).forecast;
        const came = analyse(
          ...seeds.slice(0, amount).map((scores) => thinned(scores, checkpoints)),
        ).pairs.map(({ carryOver }) => carryOver);
        const answered = mean(came.map(({ answer }) => Number(answer !== 'unknown')));
        return {
          ratio: width / median(came.map(({ ci }) => ci[1] - ci[0])),
          isInRange: answeredRange[0] - 1e-9 <= answered && answered <= answeredRange[1] + 1e-9,
          range: answeredRange[1] - answeredRange[0],
        };
      });
    }),
  );
}

/** The answer from a random half of the model families, against the other half. */
export function splitByFamily({ scores, families }: { scores: Scores; families: string[] }, draws: number) {
  const { uniform } = seededRandom('families');
  const outcomes = Array.from({ length: draws }, () => {
    const side = new Map([...new Set(families)].map((family) => [family, uniform() < 0.5]));
    const rows = [true, false].map((wanted) =>
      [...families.keys()].filter((row) => side.get(families[row]) === wanted),
    );
    if (rows.some(({ length }) => length < 20)) return [];
    const [one, other] = rows.map((some) =>
      analyseModels(
        atRows(scores, some),
        some.map((row) => families[row]),
      ),
    );
    return [...score(one, [other]), ...score(other, [one])];
  });
  return meansOf(outcomes.flat());
}
