import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { containsLogs } from '../../src/workspace/containsLogs';
import { folderWith } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { csv, idsIn, range, scores, valuesIn } from './following';

const onWindows = process.platform === 'win32';
const many = (total: number, name: (index: number) => string, text = '') =>
  Object.fromEntries(range(1, total).map((index) => [name(index), text]));

describe('paths', () => {
  it('tries a named file whatever its extension, and gives a reason for each path that yields nothing', async () => {
    const root = folderWith({
      'a/scores.dat': csv([1, 2]),
      'package.json': '{\n"name": "x"\n}',
      'empty.csv': '',
    });
    const snapshot = await readLogs(
      ['a/scores.dat', 'package.json', 'empty.csv', 'gone'].map((name) => `${root}/${name}`),
    );
    expect(Object.values(valuesIn(snapshot))).toEqual([{ val_acc: scores([1, 2]) }]);
    expect(snapshot.problems).toEqual([
      { file: `${root}/empty.csv`, message: 'The file is empty.' },
      { file: `${root}/gone`, message: 'This path cannot be read: there is no such file or folder.' },
      { file: `${root}/package.json`, message: expect.stringContaining('not a training log') },
    ]);
  });

  it('finds the hyperparameters and the nearest study file of a named file', async () => {
    const root = folderWith({
      'ood-lens.yaml': 'far',
      'job/ood-lens.yaml': 'near',
      'job/.hydra/config.yaml': 'seed: 3\nlr: 1',
      'job/csv/version_0/hparams.yaml': 'lr: 2',
      'job/csv/version_0/metrics.csv': csv([1]),
    });
    const { runs, studyFiles } = await readLogs([`${root}/job/csv/version_0/metrics.csv`]);
    expect(Object.fromEntries(runs[0].hparams)).toEqual({ seed: 3, lr: 2 });
    expect(studyFiles.map(({ text }) => text)).toEqual(['near']);
  });

  it('tells several roots apart, and reads overlapping ones once', async () => {
    const root = folderWith({
      'x/logs/a/metrics.csv': csv([1]),
      'y/logs/a/metrics.csv': csv([2]),
      'z/metrics.csv': csv([3]),
    });
    const paths = ['x/logs/a', 'x/logs', 'y/logs', 'z/metrics.csv', 'z'].map((path) => `${root}/${path}`);
    expect(idsIn(await readLogs(paths))).toEqual(['x/logs/a', 'y/logs/a', 'z']);
  });

  it.skipIf(onWindows)('does not wait for a named pipe', async () => {
    const root = folderWith({ 'a/metrics.csv': csv([1]) });
    execFileSync('mkfifo', [`${root}/pipe.csv`]);
    expect(await readLogs([root])).toMatchObject({ runs: [{ id: 'a' }], problems: [] });
    expect((await readLogs([`${root}/pipe.csv`])).problems[0].message).toContain('not a regular file');
  });

  it.skipIf(onWindows || process.getuid?.() === 0)(
    'reports what it may not read, and reads the rest',
    async () => {
      const root = folderWith({
        'a/metrics.csv': csv([1]),
        'b/metrics.csv': csv([2]),
        'c/metrics.csv': csv([3]),
      });
      const locked = [`${root}/b/metrics.csv`, `${root}/c`];
      for (const path of locked) fs.chmodSync(path, 0);
      const snapshot = await readLogs([root]);
      for (const path of locked) fs.chmodSync(path, 0o700);
      expect(idsIn(snapshot)).toEqual(['a']);
      expect(snapshot.problems).toEqual(
        locked.map((file) => ({ file, message: expect.stringContaining('permission is denied') })),
      );
    },
  );
});

describe('discovery', () => {
  it('passes over packages and environments, and says so', async () => {
    const root = folderWith({
      'a/metrics.csv': csv([1]),
      'node_modules/x/metrics.csv': csv([2]),
      'env/pyvenv.cfg': '',
      'env/share/metrics.csv': csv([3]),
    });
    const snapshot = await readLogs([root]);
    expect(idsIn(snapshot)).toEqual(['a']);
    const details = (name: string) => snapshot.files.find(({ file }) => file === `${root}/${name}`)?.detail;
    expect(details('node_modules')).toBe('It holds installed packages.');
    expect(details('env')).toBe('It is a Python environment.');
  });

  it('finds logs among a data set, and says where it gave up', async () => {
    const root = folderWith({
      ...many(1200, (index) => `a/gen_${index}.jsonl`, '{"prompt": "Why?"}\n'),
      'a/resnet.jsonl': '{"step": 1, "val_acc": 0.5}\n',
      ...many(120, (index) => `images/n${index}/0.jpg`),
      'images/vit/metrics.csv': csv([4]),
    });
    const { runs, files, problems } = await readLogs([root]);
    expect(runs.map(({ files }) => files[0])).toEqual([
      `${root}/a/resnet.jsonl`,
      `${root}/images/vit/metrics.csv`,
    ]);
    expect(problems).toEqual(
      ['a', 'images'].map((name) => ({
        file: `${root}/${name}`,
        message: expect.stringContaining('searched whole'),
      })),
    );
    expect(files.find(({ file }) => file === `${root}/a`)?.detail).toContain('200 files went unopened');
  });

  it('opens every file of a modest folder, whatever came before it', async () => {
    const root = folderWith({
      ...many(60, (index) => `slurm-${100 + index}.out`, 'Out of memory\n'),
      'slurm-200.out': 'step 1 val_acc 0.5\n',
    });
    expect(await readLogs([root])).toMatchObject({
      runs: [{ files: [`${root}/slurm-200.out`] }],
      problems: [],
    });
  });

  it.each([
    ['train.log', `${'Downloading\n'.repeat(60_000)}step 300 val_acc 0.5\n`],
    ['a.csv', `${'# a setting\n'.repeat(150)}step,val_acc\n300,0.5\n`],
    [
      'a.jsonl',
      `${range(0, 299)
        .map((step) => `{"step": ${step}, "lr": 0.1}\n`)
        .join('')}{"step": 300, "val_acc": 0.5}\n`,
    ],
  ])('finds the scores that come late in %s', async (name, text) => {
    const values = valuesIn(await readLogs([folderWith({ [name]: text })]));
    expect(Object.values(values)).toMatchObject([{ val_acc: { 300: 0.5 } }]);
  });

  it('keeps the whole values of a printed evaluation whose last line is cut short', async () => {
    const snapshot = await readLogs([
      folderWith({ 'eval.log': 'val_acc: 0.9125\nsketch_acc: 0.4125 fog_acc: 0.3' }),
    ]);
    expect(Object.values(valuesIn(snapshot))).toEqual([
      { val_acc: { 0: 0.9125 }, sketch_acc: { 0: 0.4125 } },
    ]);
    expect(snapshot.problems).toMatchObject([{ line: 2, leftOut: 1 }]);
  });

  it.each([
    ['is a resume once it gets further', range(115, 245, 10), range(10, 110, 10), /as a resumed run does/],
    ['is kept, with a warning, until then', range(115, 175, 10), range(10, 200, 10), /repeats no step/],
    [
      'gets a warning if it goes further at another interval',
      range(115, 275, 20),
      range(10, 200, 10),
      /"val_acc" goes back from step 200 to 115/,
    ],
    ['is a closer look at a shorter interval', range(111, 119, 2), range(10, 200, 10), /^$/],
    ['is a second writer if it begins at the start', range(15, 245, 10), range(10, 200, 10), /^$/],
  ])('a stretch between earlier steps %s', async (_, later, kept, message) => {
    const text = csv(range(10, 200, 10)) + csv(later, 0.25).replace(/^.*\n/, '');
    const snapshot = await readLogs([folderWith({ 'a/metrics.csv': text })]);
    expect(valuesIn(snapshot)).toEqual({ a: { val_acc: { ...scores(kept), ...scores(later, 0.25) } } });
    expect(snapshot.problems.map((problem) => problem.message).join()).toMatch(message);
  });

  it('drops nothing where the earlier steps go on after such a stretch', async () => {
    const [before, between, after] = [range(10, 200, 10), range(115, 245, 10), range(210, 240, 10)];
    const text = csv(before) + [csv(between, 0.25), csv(after)].join('').replace(/^step.*\n/gm, '');
    const snapshot = await readLogs([folderWith({ 'a/metrics.csv': text })]);
    expect(valuesIn(snapshot).a.val_acc).toEqual({
      ...scores([...before, ...after]),
      ...scores(between, 0.25),
    });
    expect(snapshot.problems).toMatchObject([{ message: expect.stringContaining('repeats no step') }]);
  });

  it.each([
    ['results.csv', 'model,val_acc\nvit,0.5\ncafé,0.6\n', 3],
    ['results.csv', 'model,val_acc\nvit,0.5\ncafé,0.6', 3],
    ['metrics.jsonl', '{"step": 1, "val_acc": 0.5}\n{"step": 2, "café_acc": 0.5}\n', 2],
    ['results.json', '{"val_acc": 0.5,\n"café_acc": 0.5}', 2],
    ['train.log', 'step 1 val_acc 0.5\nEvaluating on café\nacc: 0.25\n', 2],
    ['confusion_val.csv', ',café,tea\ncafé,3,1\ntea,2,4\n', 1],
    ['hparams.yaml', 'lr: 1\ndata: café\n', 2],
  ])('says on which line of %s bytes are not UTF-8', async (name, text, line) => {
    const problemsIn = async (content) => {
      const { problems } = await readLogs([
        folderWith({ 'a/history.csv': csv([1]), [`a/${name}`]: content }),
      ]);
      return problems.filter(({ message }) => message.includes('not UTF-8'));
    };
    expect(await problemsIn(Buffer.from(text, 'latin1'))).toMatchObject([
      { file: expect.stringContaining(name), line },
    ]);
    expect(await problemsIn(text.replaceAll('é', '\ufffd'))).toEqual([]);
  });

  it('says nothing of such bytes in a file that is no log', async () => {
    const about = Buffer.from('{"author": "René"}', 'latin1');
    const root = folderWith({ 'a/metrics.csv': csv([1]), 'about.json': about, 'output.txt': about });
    expect((await readLogs([root])).problems).toEqual([]);
  });

  it('does not take a sweep whose first runs have logged nothing for a data set', async () => {
    const root = folderWith({
      ...many(120, (index) => `a${index}/config.yaml`, 'lr: 1'),
      ...many(60, (index) => `a${index}.csv`),
      'z/metrics.csv': csv([1]),
      'z.csv': csv([2]),
    });
    expect((await readLogs([root])).runs).toHaveLength(2);
  });

  it('sums up files that are no logs in one row', async () => {
    const root = folderWith({
      'a/metrics.csv': csv([1]),
      ...many(80, (index) => `src/${index}/package.json`, '{}'),
    });
    expect((await readLogs([root])).files.map(({ detail }) => detail)).toEqual([
      'Not logs: 80 other files here (package.json).',
      'Read as csv.',
    ]);
  });
});

describe('containsLogs', () => {
  const webProject = {
    'package.json': '{\n  "name": "shop"\n}',
    'config.json': '{"port": 80}',
    'data/sales.csv': 'month,profit,loss\n1,10.5,3.2\n2,11.5,2.2\n3,9.5,4.1\n',
    'data/funnel.csv': 'step,visitors\n1,100\n2,60\n3,20\n',
    'npm-debug.log': 'step 1 of 3 done\n',
    'node_modules/x/metrics.csv': csv([1, 2]),
  };

  it.each([
    ['a web project', {}, false],
    ['a training log', { 'x/y/metrics.csv': csv([1, 2]) }, true],
    ['a results table', { 'results.csv': 'model,top1\na,70.1\nb,71.2\n' }, true],
    ['a study file', { 'x/ood-lens.yaml': '' }, true],
  ])('for %s', async (_name, files, expected) => {
    expect(await containsLogs([`${folderWith({})}/gone`, folderWith({ ...webProject, ...files })])).toBe(
      expected,
    );
  });
});
