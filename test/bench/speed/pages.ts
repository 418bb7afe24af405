/** Every page of the panel and every command, on logs of several shapes. */
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { selectedKey, type QueryKey, type QueryName } from '../../../src/protocol';
import type { Server } from '../server';
import { against, note } from './report';
import { shapes } from './shapes';
import { ours, race, type Bench } from './timing';
import { cpuMilliseconds, withServer } from './watching';

type Page = [name: string, keys: QueryKey[]];

const key = (name: QueryName, params: object = {}) => selectedKey(name, params as never, {});
const ROWS = { most: 100 };

/** What the status bar and the toolbar watch beside every page. */
const ALWAYS = (['hasRuns', 'views', 'experiments', 'subjects', 'subject', 'grouping'] as const).map((name) =>
  key(name),
);

async function answered(server: Server, query: QueryKey) {
  const answer = await server.ask(query);
  if (answer.state !== 'ready') throw new Error(`${query} gave ${JSON.stringify(answer)}.`);
  return answer.result;
}

function pagesOf(views: readonly { id: string }[]): Page[] {
  const analyses = views.map(({ id: view }): Page => {
    const curves = view === 'curves' ? [key('curves', { subjects: [{}], keys: [], smoothing: 0 })] : [];
    const remarks = [key('assumptions'), key('readingLine'), key('experimentFor', { view })];
    return [view, [key('page', { view, choices: {} }), ...remarks, ...curves]];
  });
  return [
    ['side panel', [key('overview', { choices: {}, most: 1, first: 'curves' }), key('assumptions')]],
    ["overview's first answer", [key('overview', { choices: {}, most: 1 })]],
    ['overview', [key('overview', { choices: {} })]],
    ['warnings', [key('findings'), key('findingsAbout'), key('status')]],
    ...analyses,
    ['sets', [key('sets', ROWS)]],
    ['reading', [key('reading', ROWS)]],
    ['files', [key('files', ROWS), key('problems', ROWS)]],
  ];
}

/** The seconds of CPU that each page adds, opened one after another as a reader would. */
async function openEach(server: Server, root: string) {
  const costs: [string, number][] = [];
  const open = async ([name, keys]: Page) => {
    const before = cpuMilliseconds(server);
    await server.connection.sendNotification('oodLens/watch', { keys: [...ALWAYS, ...keys] });
    await Promise.all(keys.map((query) => answered(server, query)));
    costs.push([name, (cpuMilliseconds(server) - before) / 1000]);
  };
  await server.follow(root, []);
  await open(['opening', ALWAYS]);
  for (const page of pagesOf((await answered(server, key('views'))) as { id: string }[])) await open(page);
  return costs;
}

const listed = (costs: [string, number][]) =>
  costs.map(([name, seconds]) => `${name} ${seconds.toFixed(2)}`).join(', ');

export async function pages(bench: Bench) {
  const roots =
    bench.logs?.map((root) => [basename(root), root]) ?? shapes(bench).map(({ name, at }) => [name, at(10)]);
  for (const [name, root] of roots)
    note(`${name}: ${listed(await withServer(bench, (server) => openEach(server, root)))}`);
}

const COMMANDS = 'overview compare correlate worth plan select measures domains runs export report'.split(
  ' ',
);

export function commands(bench: Bench) {
  const report = join(bench.workloads.made('reports', mkdirSync), 'report.html');
  const usual = COMMANDS.map((name) => (name === 'report' ? [name, '--out', report] : [name]));
  for (const { name, at, command: own } of shapes(bench)) {
    const costs = [...usual, ...(own ? [own] : [])].map(([command, ...flags]) => {
      const sizes = [1, 10].map((size) => ours(bench, command, at(size), ...flags));
      const [small, large] = race({ ...bench, repeats: 1 }, ...sizes).map(({ cpuSeconds }) => cpuSeconds);
      return { command, large, growth: large / small };
    });
    note(`${name}: ${listed(costs.map(({ command, large }) => [command, large]))}`);
    const [{ command, growth }] = costs.sort((a, b) => b.growth - a.growth);
    against(`the most growth from a tenth of the size, in ${command}`, growth, '×', { atMost: 12 });
  }
}
