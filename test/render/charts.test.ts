import { describe, expect, it } from 'vitest';
import { axisFor } from '../../src/render/charts/guides';
import type { Chart } from '../../src/page/charts';
import { layOut } from '../../src/render/charts/layout';
import { fittedNames, textWidth } from '../../src/render/charts/textWidth';
import { AWKWARD_SETS } from './awkward';

const names = (amount) => Array.from({ length: amount }, (_, at) => `${AWKWARD_SETS[at % 10]}${at}`);
const shapesOf = (chart: Chart, kind): any[] =>
  layOut({ charts: [chart] }, textWidth).shapes.filter((shape) => shape.kind === kind);

function heatmap(size, cell = { value: 0.5, text: '0.50', uncertain: false }): Chart {
  const scale = { quantity: 'Partial correlation', low: '−1', high: '+1', uncertain: 'inconclusive' };
  const cells = names(size).map(() => names(size).map(() => cell));
  return { kind: 'heatmap', title: 'Map', rows: names(size), columns: names(size), cells, scale };
}

function intervals(values): Chart {
  const estimates = values.map((value, at) => ({
    label: names(at + 1)[at],
    value,
    ci: [value - 1, value + 1],
  }));
  return { kind: 'intervals', title: names(10)[9], quantity: 'Difference', estimates };
}

function scatter(values): Chart {
  const [name, points] = [names(10)[9], values.map((x) => ({ x, y: x }))];
  return {
    kind: 'scatter',
    title: name,
    xTitle: name,
    yTitle: name,
    series: [{ name, points, line: points }],
  };
}

describe('a figure holds all its labels, and only finite numbers', () => {
  it.each<[string, Chart[]]>([
    ['2 sets, twice', [heatmap(2), heatmap(2)]],
    ['8 sets, twice', [heatmap(8), heatmap(8)]],
    ['90 sets', [heatmap(90)]],
    ['a claim', [intervals([1, -2, NaN]), scatter([1e9, 3e9])]],
    ['constant, tiny and missing scores', [scatter([5, 5]), scatter([1e-12, 2e-12, Infinity]), scatter([])]],
  ])('%s', (_name, charts) => {
    const { shapes, width, height } = layOut({ charts }, textWidth);
    expect(JSON.stringify(shapes)).not.toContain(':null');
    for (const shape of shapes) {
      if (shape.kind !== 'label') continue;
      const length = textWidth(shape.text) * shape.size;
      const before = { start: 0, middle: 0.5, end: 1 }[shape.anchor] * length;
      const start = shape.upright ? shape.y + before - length : shape.x - before;
      expect(start, shape.text).toBeGreaterThan(-0.5);
      expect(start + length, shape.text).toBeLessThan((shape.upright ? height : width) + 0.5);
    }
  });
});

it('hatches an uncertain cell and makes it paler', () => {
  const [sure, unsure] = [false, true].map((uncertain) =>
    heatmap(1, { value: 0.8, text: '0.80', uncertain }),
  );
  const red = (chart) => parseInt(shapesOf(chart, 'box')[0].fill.slice(1, 3), 16);
  expect(red(unsure)).toBeGreaterThan(red(sure) + 50);
  expect(shapesOf(unsure, 'lines')).toHaveLength(shapesOf(sure, 'lines').length + 1);
});

it('puts a point above the tick of its value', () => {
  const chart = intervals([0, 10]);
  const ticks = new Map(shapesOf(chart, 'label').map(({ text, x }) => [text, x]));
  expect(shapesOf(chart, 'dot').map(({ x }) => x)).toEqual([ticks.get('0'), ticks.get('10')]);
});

it('gives an axis two ticks at least, with no rounding noise', () => {
  expect(axisFor([-0.08, 0.085], 2).ticks.map(({ text }) => text)).toEqual(['−0.05', '0', '0.05']);
  expect(axisFor([0.1, 0.4], 4).ticks.map(({ text }) => text)).toEqual(['0.1', '0.2', '0.3', '0.4']);
});

it('keeps shortened labels apart', () => {
  const labels = ['x', 'y'].map((middle) => `${'a'.repeat(40)}${middle}${'a'.repeat(40)}`);
  expect(new Set(fittedNames(labels, 60, { measure: textWidth, smallestType: 5.5 }).names).size).toBe(2);
});

it.each(['page', 'column'])('long names stay whole in a figure as wide as a %s', (size) => {
  const rows = ['imagenetv2-matched-frequency', 'hendrycksTest-abstract_algebra', 'sketch'];
  const cells = rows.map(() => rows.map(() => ({ value: 0.5, text: '+0.50' })));
  const map = {
    kind: 'heatmap',
    rows,
    columns: rows,
    cells,
    scale: { quantity: 'Partial correlation', low: 'apart', high: 'together' },
  };
  const charts = ['small', 'large', 'pooled'].map((title) => ({ ...map, title }));
  const { shapes, width } = layOut({ charts, width: size }, textWidth);
  const texts = shapes.flatMap(({ text }) => text ?? []);
  expect(width).toBe(size === 'page' ? 450 : 230);
  // The column is too tall for a page unless its three maps share their column names.
  const times = size === 'page' ? 6 : 4;
  expect(rows.map((name) => texts.filter((text) => text === name).length)).toEqual([times, times, times]);
  expect(texts.filter((text) => text === 'together')).toHaveLength(1);
});

it('keeps five matrices in a column to one page, with their column names under the last', () => {
  const [rows, columns] = [[...'abcde'], ['noise', 'contrast', 'blur', 'rotation', 'translation']];
  const cells = rows.map(() => rows.map(() => ({ value: 0.5, text: '+0.50' })));
  const map = {
    kind: 'heatmap',
    title: 'Map',
    rows,
    columns,
    cells,
    scale: { quantity: 'Partial correlation', low: '−1', high: '+1' },
  };
  const { shapes, height } = layOut({ charts: Array(5).fill(map), width: 'column' }, textWidth);
  const amount = (wanted) => shapes.filter(({ text }) => text === wanted).length;
  expect(height).toBeLessThanOrEqual(530);
  expect(['a', 'translation', '+0.50'].map(amount)).toEqual([5, 1, 125]);
});

it('keeps the numbers of seven columns readable beside long names, in a column of a paper', () => {
  const [rows, columns] = [['log_spectral_complexity', 'margin'], [...'abcdefg']];
  const cells = rows.map(() => columns.map(() => ({ value: -0.35, text: '−0.35' })));
  const map = {
    kind: 'heatmap',
    title: 'Map',
    rows,
    columns,
    cells,
    scale: { quantity: 'Partial correlation', low: '−1', high: '+1' },
  };
  const labels = layOut({ charts: [map], width: 'column' }, textWidth).shapes.filter(({ text }) => text);
  expect(labels.map(({ text }) => text)).toEqual(expect.arrayContaining([...rows, '−0.35']));
  expect(Math.min(...labels.map(({ size }) => size))).toBeGreaterThanOrEqual(6);
});

it('gives a loss above zero the colour of a gain below it', () => {
  const colours = (chart) => shapesOf(chart, 'dot').map(({ fill }) => fill);
  const [gain, loss] = colours(intervals([5, -5]));
  expect(gain).not.toBe(loss);
  expect(colours({ ...intervals([5, -5]), isLoss: true })).toEqual([loss, gain]);
});
