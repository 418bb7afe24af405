// Sets that only the paths of files name. All scores are made up, and each expected value is read off the input.
import { describe, expect, it } from 'vitest';
import { lines, meansIn } from '../../support/tables';

describe("an agent's tasks", () => {
  const SCORES = {
    sac: { 'walker-walk': 510, 'cheetah-run': 720 },
    td3: { 'walker-walk': 430, 'cheetah-run': 640 },
  };
  /** Each task ends on its score, and the cheetah trains for longer. */
  const curve = (task, score) =>
    task === 'walker-walk' ? ['100,90', `200,${score}`] : ['100,80', '200,300', `300,${score}`];
  const curves = Object.entries(SCORES).flatMap(([agent, tasks]) =>
    Object.entries(tasks).map(([task, score]) => ({ agent, task, rows: curve(task, score) })),
  );
  const FILES = Object.fromEntries(
    curves.map(({ agent, task, rows }) => [`${agent}/${task}.csv`, lines('step,reward', ...rows)]),
  );
  const all = curves.flatMap(({ agent, task, rows }) => rows.map((row) => `${agent},${task},${row}`));

  it.each([
    ['the paths', FILES, []],
    ['a template', FILES, ['--path', '{model}/{set}.csv']],
    ['a column', { 'results.csv': lines('method,task,step,reward', ...all) }, []],
  ])('each end at their own last step, if named by %s', async (_, files, flags) =>
    expect(await meansIn(files, ...flags)).toEqual(SCORES),
  );
});
