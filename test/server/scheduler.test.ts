import { expect, onTestFinished, test, vi } from 'vitest';
import { Scheduler } from '../../src/server/scheduler';
import { DATA_SENT, ORDERS_SENT } from '../../src/server/workerMessages';

/** A scheduler whose queries report progress once, and then give `results[key]`. */
function setUp(results) {
  const waiting = new Set();
  const answers = [];
  const scheduler = new Scheduler({
    evaluate(key, task) {
      task.progress('working', 0, 1);
      if (results[key] instanceof Error) throw results[key];
      return results[key];
    },
    isWaiting: (counter) => waiting.has(counter),
    send: (message) => message.kind === 'answer' && answers.push([message.key, message.answer]),
  });
  scheduler.watch(Object.keys(results));
  const finish = () => {
    while (scheduler.step());
    return answers.splice(0);
  };
  return { scheduler, waiting, answers, finish };
}

const ready = (result) => ({ state: 'ready', result });

test('sends only the answers that changed', () => {
  const results = { a: 1, b: 2 };
  const { scheduler, finish } = setUp(results);
  expect(finish()).toHaveLength(2);
  results.b = 3;
  scheduler.dataChanged();
  expect(finish()).toEqual([['b', ready(3)]]);
});

test('drops work on stale data once, then finishes it so that a busy writer cannot starve it', () => {
  const { scheduler, waiting, answers } = setUp({ a: 1 });
  waiting.add(DATA_SENT);
  scheduler.step();
  expect(answers).toEqual([]);
  scheduler.step();
  expect(answers).toEqual([['a', ready(1)]]);
});

test('keeps a cancelled query stopped through new data, until it is resumed', () => {
  const { scheduler, waiting, finish } = setUp({ a: 1 });
  waiting.add(ORDERS_SENT);
  scheduler.step();
  waiting.clear();
  scheduler.cancel();
  scheduler.dataChanged();
  expect(finish()).toEqual([['a', { state: 'cancelled' }]]);
  scheduler.resume();
  expect(finish()).toEqual([['a', ready(1)]]);
});

test('cancels every query that shares the long work, until they are resumed', () => {
  const { scheduler, waiting, finish } = setUp({ a: 1, b: 2 });
  let seconds = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => 1000 * seconds++);
  onTestFinished(() => clock.mockRestore());
  waiting.add(ORDERS_SENT);
  scheduler.step();
  waiting.clear();
  scheduler.cancel();
  expect(Object.fromEntries(finish())).toEqual({ a: { state: 'cancelled' }, b: { state: 'cancelled' } });
  scheduler.resume();
  expect(Object.fromEntries(finish())).toEqual({ a: ready(1), b: ready(2) });
});

test('a query that gets through the cancelled work at once is still answered', () => {
  const { scheduler, waiting, finish } = setUp({ a: 1, b: 2 });
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  waiting.add(ORDERS_SENT);
  scheduler.step();
  waiting.clear();
  scheduler.cancel();
  expect(Object.fromEntries(finish())).toEqual({ a: { state: 'cancelled' }, b: ready(2) });
});

test('answers the other queries when one fails', () => {
  const { finish } = setUp({ a: new Error('no good'), b: 2 });
  expect(finish()).toEqual([
    ['a', { state: 'failed', message: 'no good' }],
    ['b', ready(2)],
  ]);
});

test('a quick query does not wait for a first long one, which still ends though it keeps nothing', () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const answeredAt = {};
  const scheduler = new Scheduler({
    evaluate(key, task) {
      for (let done = 0; done < (key === 'quick' ? 1 : 700); done++, now += 10) task.progress(key, done, 700);
    },
    isWaiting: () => false,
    send: (message) => message.kind === 'answer' && (answeredAt[message.key] = now),
  });
  scheduler.watch(['long', 'as long', 'quick']);
  while (scheduler.step());
  expect(Object.keys(answeredAt).sort()).toEqual(['as long', 'long', 'quick']);
  expect(answeredAt['quick']).toBeLessThan(250);
});

test('what is on screen is answered before a first look at the whole study', () => {
  const asked = [];
  const scheduler = new Scheduler({
    evaluate: (key) => asked.push(key),
    isAboutEverything: (key) => key === 'findings',
    isWaiting: () => false,
    send: () => undefined,
  });
  scheduler.watch(['findings', 'page']);
  while (scheduler.step());
  expect(asked).toEqual(['page', 'findings']);
});

test('new data can spare the answers about everything until a later call', () => {
  const asked = [];
  const scheduler = new Scheduler({
    evaluate: (key) => asked.push(key),
    isAboutEverything: (key) => key === 'findings',
    isWaiting: () => false,
    send: () => undefined,
  });
  const askedAfter = (sparesOverall) => {
    scheduler.dataChanged(sparesOverall);
    while (scheduler.step());
    return asked.splice(0);
  };
  scheduler.watch(['findings', 'page']);
  expect(askedAfter(true)).toEqual(['page', 'findings']);
  expect(askedAfter(true)).toEqual(['page']);
  expect(askedAfter(false)).toEqual(['page', 'findings']);
});
