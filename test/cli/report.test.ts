import { existsSync, linkSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { load } from 'cheerio';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { version } from '../../package.json';
import { awkwardStudy, ROLE_FLAGS, simulatedLog } from '../render/awkward';
import { cli, cliJson, folderWith } from '../support/cli';

const SWEEP = fileURLToPath(new URL('../../media/example/sweep', import.meta.url));
const LOG = simulatedLog(['base'], ['sketch', 'photo', 'blur'], (set) => (set === 2 ? -0.9 : 0.9));

async function reportOf(folder, name, ...flags) {
  const out = join(folder, name);
  expect(await cli('report', folder, '--out', out, ...flags)).toMatchObject({ code: 0, stderr: '' });
  return readFileSync(out, 'utf8');
}

function rowsOf(csv, analysis, statistic) {
  const { data, errors } = Papa.parse<any>(csv, { header: true, skipEmptyLines: true });
  expect(errors).toEqual([]);
  return data.filter((row) => row.analysis === analysis && row.statistic === statistic);
}

describe('report', () => {
  it("on a subfolder checks the study file's claims about its runs, and no others", async () => {
    const log = (...runs) => simulatedLog(runs, ['sketch', 'photo'], () => 0.9);
    const folder = folderWith({
      'here/log.csv': log('base', 'mixup'),
      'there/log.csv': log('plain', 'cutout'),
      'ood-lens.yaml': `claims:
        - { better: here/mixup, than: here/base, on: sketch }
        - { better: there/cutout, than: there/plain, on: sketch }
        - { better: here/mixup, than: there/plain, on: sketch }`,
    });
    const verdicts = async (path) =>
      rowsOf(await reportOf(path, 'out.csv', ...ROLE_FLAGS), 'claim', 'verdict').map(
        ({ verdict }) => verdict,
      );
    const part = await verdicts(join(folder, 'here'));
    const whole = await verdicts(folder);
    expect(whole).toHaveLength(3);
    expect(whole).not.toContain('unresolved');
    expect(part).toEqual([whole[0]]);
  });

  it('has the numbers of correlate to the last digit, under the same flags', async () => {
    const folder = folderWith({ 'log.csv': LOG });
    const flags = [...ROLE_FLAGS, '--regressor', 'linear', '--method', 'spearman'];
    const [{ pairs }] = (await cliJson('correlate', folder, ...flags)).groups;
    const csv = await reportOf(folder, 'r.csv', ...flags);
    const rows = rowsOf(csv, 'agreement', 'partial');
    expect(rows.map((row) => [+row.estimate, +row.ci_low, +row.ci_high, +row.q, row.verdict])).toEqual(
      pairs.map(({ partial, ci, q, verdict }) => [partial, ...ci, q, verdict]),
    );
    expect(csv).toMatch(/a least-squares line.* across checkpoints by Spearman/);
  });

  it.each(['html', 'md', 'tex', 'csv'])('states the methods in %s, with no absolute path', async (ending) => {
    const folder = folderWith({ 'runs/a/log.csv': LOG, 'ood-lens.yaml': 'version: 1\n' });
    const text = await reportOf(folder, `r.${ending}`, ...ROLE_FLAGS);
    for (const part of [
      `OOD Lens ${version}`,
      'runs/a/log.csv',
      'ood-lens.yaml',
      '20 cubic B-splines',
      'no claim to reproduce',
    ]) {
      expect(text).toContain(part);
    }
    expect(text).not.toContain(folder);
    expect(await reportOf(folder, `r.${ending}`, ...ROLE_FLAGS)).toBe(text);
  });

  it('leads with the answers, in one HTML file that loads and runs nothing', async () => {
    const $ = load(await reportOf(folderWith(awkwardStudy()), 'r.html', ...ROLE_FLAGS));
    const titles = $('h2').map((_, title) => $(title).text());
    expect(titles.get().slice(0, 2)).toEqual(['Summary', 'Which model is better, and on which sets?']);
    expect(titles.get().at(-1)).toBe('Methods');
    const answers = $('main ul')
      .first()
      .find('li')
      .map((_, item) => $(item).text());
    expect(answers.get()).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^Correlations: /),
        expect.stringMatching(/^Claims: .*Unsupported/i),
      ]),
    );
    expect($('script, link, iframe, img, [src], [href]:not([href^="#"])')).toHaveLength(0);
    expect($('figure svg').length).toBeGreaterThan(3);
  });

  it('writes the figures of Markdown beside it, and says so', async () => {
    const folder = folderWith({ 'log.csv': LOG });
    const { stdout } = await cli('report', folder, ...ROLE_FLAGS, '--out', join(folder, 'new', 'my (1).md'));
    const links = readFileSync(join(folder, 'new', 'my (1).md'), 'utf8').match(
      /(?<=\]\()[^\s()]+\.svg(?=\))/g,
    )!;
    expect(links.length).toBeGreaterThan(1);
    expect(links.filter((link) => !existsSync(join(folder, 'new', link)))).toEqual([]);
    expect(stdout).toContain(`and ${links.length} figures in`);
  });

  it('stays short for many groups, while the CSV has them all', async () => {
    const runs = Array.from({ length: 50 }, (_, at) => `method-${at}`);
    const folder = folderWith({
      'log.csv': simulatedLog(runs, ['a', 'b'], (set, run) => (set && run === 35 ? -0.99 : 0.99), 30),
    });
    const $ = load(await reportOf(folder, 'r.html', ...ROLE_FLAGS));
    expect($('figure').length).toBeLessThan(10);
    expect($('body').text()).toContain('but pull apart for method-35');
    expect(rowsOf(await reportOf(folder, 'r.csv', ...ROLE_FLAGS), 'agreement', 'partial')).toHaveLength(50);
  });

  it("holds the evidence for the example sweep's model, as measures gives it", async () => {
    const out = join(folderWith({}), 'r.csv');
    await cli('report', SWEEP, '--out', out);
    const { recommendation, rules } = (await cliJson('measures', SWEEP, '--score', 'selection')).selection;
    const csv = readFileSync(out, 'utf8');
    expect(rowsOf(csv, 'model_choice', 'pick_score').map(({ item, estimate }) => [item, +estimate])).toEqual(
      recommendation.standing.map(({ value }) => [recommendation.run, value]),
    );
    expect(rowsOf(csv, 'model_choice', 'mean_regret').map(({ estimate }) => +estimate)).toEqual(
      rules.map(({ regret }) => regret),
    );
  });

  it('holds only the sections asked for, and the details only with --all', async () => {
    const page = async (...flags) => {
      const out = join(folderWith({}), 'r.html');
      await cli('report', SWEEP, '--only', 'measures', '--out', out, ...flags);
      return load(readFileSync(out, 'utf8'));
    };
    const [brief, full] = [await page(), await page('--all')];
    expect(
      brief('h2')
        .map((_, title) => brief(title).text())
        .get(),
    ).toEqual(['Summary', 'Can a measure pick the best model, and does it hold under shift?', 'Methods']);
    expect([brief, full].map(($) => $('th').text().includes('CMI'))).toEqual([false, true]);
    expect(await cli('report', SWEEP, '--only', 'measure', '--out', 'r.html')).toMatchObject({ code: 2 });
  });

  it('of one answer is its paragraph, and one figure with a caption', async () => {
    const out = join(folderWith({}), 'answer.html');
    await cli('measures', SWEEP, '--out', out);
    const $ = load(readFileSync(out, 'utf8'));
    expect($('main p').first().text()).toContain(
      (await cliJson('measures', SWEEP, '--score', 'selection')).summary,
    );
    expect([$('figure svg').length, $('table').length]).toEqual([1, 0]);
    expect($('figcaption').text()).toContain('between each measure and the gap');
  });

  it('claims nothing about an ordinary run, and passes on problems in reading', async () => {
    const folder = folderWith({
      'log.csv': 'step,train_loss,val_loss\n1,0.9,0.95\n2,0.8,0.85\n',
      'b/metrics.csv': '',
    });
    await cli('report', folder, '--out', join(folder, 'r.md'));
    const text = readFileSync(join(folder, 'r.md'), 'utf8');
    expect(text.match(/^## .*/gm)).toEqual(['## Summary', '## Methods']);
    expect(text).toContain('No run has an OOD set');
    expect(text).toContain('b/metrics.csv: The file is empty.');
  });
});

describe('report leaves the logs alone', () => {
  it.each([
    ['a log', 'logs/log.csv', 'is one of the input logs'],
    ['a log that is still empty', 'logs/new/metrics.csv', 'is one of the input logs'],
    ['a link to a log', 'linked.csv', 'is not a report'],
    ['a paper', 'paper.tex', 'is not a report'],
  ])('and will not replace %s', async (_what, name, message) => {
    const folder = folderWith({ 'logs/log.csv': LOG, 'logs/new/metrics.csv': '', 'paper.tex': 'Ours.' });
    linkSync(join(folder, 'logs/log.csv'), join(folder, 'linked.csv'));
    const before = readFileSync(join(folder, name), 'utf8');
    const { code, stderr } = await cli('report', join(folder, 'logs'), '--out', join(folder, name));
    expect([code, readFileSync(join(folder, name), 'utf8')]).toEqual([2, before]);
    expect(stderr).toContain(message);
  });

  it.each(['report.csv', 'metrics.csv', 'results-sketch.csv', 'predictions/sketch/step-1.csv'])(
    'and %s is not read back as one',
    async (name) => {
      const folder = folderWith({ 'log.csv': LOG });
      const before = await cliJson('runs', folder);
      await reportOf(folder, name, ...ROLE_FLAGS);
      expect(await cliJson('runs', folder)).toEqual(before);
      expect((await cli('runs', join(folder, name))).stderr).toContain('a report that OOD Lens wrote');
    },
  );

  it.each([
    [['--out', 'r.pdf'], 'must end in .html'],
    [['--out', 'log.csv/r.html'], "Can't write"],
    [['--out', 'r.html', '--compare-by', 'nothing'], 'A comparison needs two values of nothing'],
  ])('and writes nothing for %j', async ([flag, name, ...flags], message) => {
    const folder = folderWith({ 'log.csv': LOG });
    const { code, stderr } = await cli('report', folder, flag, join(folder, name), ...flags);
    expect([code, readdirSync(folder)]).toEqual([2, ['log.csv']]);
    expect(stderr).toContain(message);
  });
});

it.each(['tex', 'html', 'md', 'csv', 'svg'])(
  'replaces its own .%s file, but not once that is edited',
  async (ending) => {
    const out = join(folderWith({}), `drops.${ending}`);
    const write = () => cli('domains', SWEEP, '--out', out);
    expect([(await write()).code, (await write()).code]).toEqual([0, 0]);
    writeFileSync(out, readFileSync(out, 'utf8').replaceAll('\n', '\r\n'));
    expect((await write()).code).toBe(0);
    const edited = `${readFileSync(out, 'utf8')}A sentence of my own.\n`;
    writeFileSync(out, edited);
    expect(await write()).toMatchObject({ code: 2, stderr: expect.stringContaining('edited') });
    expect(readFileSync(out, 'utf8')).toBe(edited);
  },
);
