/** Answers the requests on standard input, for the tests in test/python that compare with real libraries. */
import { readFileSync } from 'node:fs';
import { linesFor } from '../../src/evidence/addedSets/lines';
import { linkedRuns } from '../../src/evidence/linkedRuns';
import { readConfig } from '../../src/lint/config';
import { DEFAULTS } from '../../src/lint/frameworks/training';
import { parseConfig } from '../../src/lint/syntax/parseConfig';
import { READ_CALLS } from '../../src/lint/syntax/pythonTree';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { filesAround } from '../../src/workspace/configFiles';
import { Disk } from '../../src/workspace/disk';
import { readLogs } from '../support/readLogs';

function plain({ entries, items, value }) {
  if (entries) return Object.fromEntries([...entries].map(([name, node]) => [name, plain(node)]));
  return items ? items.map(plain) : value === undefined ? '???' : value;
}

function composed(path) {
  const { root, isPartial } = parseConfig(path, readFileSync(path, 'utf8'), filesAround(new Disk()));
  return { config: plain(root as any), isPartial };
}

async function runsOf({ runsOf: path, project }) {
  const { link } = readConfig(path, readFileSync(path, 'utf8'), filesAround(new Disk()))!;
  const study = new StudyBuilder().build((await readLogs([project])).logs, [], Date.now());
  return linkedRuns(study, link).runs.map(({ log }) => log.folder);
}

const requests = JSON.parse(readFileSync(0, 'utf8'));
const defaults = { ...DEFAULTS, calls: READ_CALLS.map(([{ source }, names]) => [source, names]) };
const answer = (each) =>
  each.compose
    ? composed(each.compose)
    : each.runsOf
      ? runsOf(each)
      : each.defaults
        ? defaults
        : linesFor(each).text;
void Promise.all(requests.map(answer)).then((answers) => console.log(JSON.stringify(answers)));
