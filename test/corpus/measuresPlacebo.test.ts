/** Real measures are dealt to the wrong models of the example's real sweep, so that none can tell anything. */
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { UNWATCHED } from '../../src/analyses/analysis';
import { decisionOf } from '../../src/analyses/measures/addedValue';
import { profilesOf } from '../../src/analyses/measures/scores';
import { modelChoiceOf } from '../../src/analyses/measures/modelChoice';
import { rankingOf } from '../../src/analyses/measures/ranking';
import { sweepsOf } from '../../src/analyses/measures/sweep';
import { ofKind } from '../../src/analyses/measures/targets';
import { membersOf } from '../../src/stats/measures/grid';
import { rankColumn } from '../../src/stats/measures/ranked';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { seededRandom } from '../bench/calibration/simulate';
import { readLogs } from '../support/readLogs';

const SWEEP = fileURLToPath(new URL('../../media/example/sweep', import.meta.url));
const DRAWS = 300;

it.each([
  ['160 models', []],
  ['32 models of one seed', ['seed=0']],
  ['40 models in 8 configurations', ['architecture=cnn', 'train_size=4000']],
])('shuffled measures are seldom believed, among %s', async (name, where) => {
  const [sweep] = sweepsOf(new StudyBuilder().build((await readLogs([SWEEP])).logs, [], 0));
  const real = rankingOf(sweep, { where }, UNWATCHED).models!;
  const seeds = membersOf(real.grid.configurations);
  const { normal } = seededRandom(name);
  const believed = { tellsMore: 0, beatsBaseline: 0, reverses: 0 };
  for (let draw = 0; draw < DRAWS; draw++) {
    // Whole configurations change places, so that seeds stay as alike as they really are.
    const donors = seeds.map((rows) => ({ rows, key: normal() })).sort((a, b) => a.key - b.key);
    const measures = real.measures.map((measure) => {
      if (measure.info.derived) return measure;
      const values = new Float64Array(measure.values.length);
      seeds.forEach((rows, at) =>
        rows.forEach((row, seed) => (values[row] = measure.values[donors[at].rows[seed]])),
      );
      return { ...measure, ...rankColumn(values) };
    });
    // Scores are cached by their target, so each draw needs targets of its own.
    const targets = real.targets.map((target) => ({ ...target }));
    const models = {
      ...real,
      targets,
      measures: measures.filter(({ info }) => !info.derived || info.label === 'final_train_loss'),
    };
    const decision = decisionOf(models, UNWATCHED);
    const told = decision!.measures.filter(({ tellsMore }) => tellsMore);
    believed.tellsMore += Number(told.length > 0);
    believed.beatsBaseline += Number(
      told.length > 0 && modelChoiceOf(models, decision, UNWATCHED).recommendation!.beatsBaseline,
    );
    believed.reverses += Number(
      profilesOf(models, ofKind(targets), UNWATCHED).some(
        ({ measure, reversals }) => !measure.info.derived && reversals.length > 0,
      ),
    );
  }
  console.log(`Shuffled measures, ${name}, of ${DRAWS} draws:`, believed);
  for (const times of Object.values(believed)) expect(times / DRAWS).toBeLessThanOrEqual(0.06);
});
