import type { IntervalPlot } from '../../page/charts';
import { seriesColour } from '../../page/colours';
import { AXIS_HEIGHT, axisFor, bottomAxis } from './guides';
import { type Drawing, label, type Panel, segment, type Shape, sign, SMALL_TYPE, strokes } from './shapes';
import { fittedNames, widest } from './textWidth';

/** The share of the width that the plot keeps. Notes that would take more are left to the table. */
const LEAST_PLOT = 0.4;

export function drawIntervals(
  { estimates, quantity, references, isLoss }: IntervalPlot,
  panel: Panel,
): Drawing {
  const { measure, theme } = panel;
  const [labels, notes] = [estimates.map((row) => row.label), estimates.map(({ note = '' }) => note)];
  const { names, size, length } = fittedNames(labels, panel.width * 0.55, panel);
  const [left, noteWidth] = [length + 6, widest(notes, measure) * SMALL_TYPE];
  const hasNotes = panel.width - left - noteWidth >= LEAST_PLOT * panel.width && noteWidth < panel.width / 3;
  const width = panel.width - left - 10 - (hasNotes ? noteWidth : 0);
  const rowHeight = Math.max(size + 4, Math.min(panel.tallestRow, 120 / estimates.length));
  const area = { x: left, y: references ? 10 : 0, width, height: rowHeight * estimates.length };
  const values = estimates.flatMap(({ value, ci }) => [value ?? NaN, ...(ci ?? [])]);
  const axis = axisFor(
    [...(references?.map(({ value }) => value) ?? [0]), ...values],
    Math.floor(width / 36),
  );
  const place = (value: number): number => left + axis.share(value) * width;

  const shapes = bottomAxis(axis, quantity, area, panel);
  for (const { value, label: text } of references ?? []) {
    const x = Math.min(place(value), panel.width - (measure(text) * SMALL_TYPE) / 2);
    shapes.push(
      strokes([segment(place(value), area.y, place(value), area.y + area.height)], theme.text, 0.7),
    );
    shapes.push(label(text, x, area.y - 5, { size: SMALL_TYPE }));
  }
  estimates.forEach(({ value, ci, uncertain, mark, note }, at) => {
    const y = area.y + (at + 0.5) * rowHeight;
    shapes.push(label(names[at], left - 5, y, { size, anchor: 'end' }));
    if (note && hasNotes)
      shapes.push(label(note, left + width + 6, y, { size: SMALL_TYPE, anchor: 'start' }));
    if (value === null || !Number.isFinite(value)) return;
    // An estimate takes the second colour where its mark, or else its sign, speaks against.
    const stroke = uncertain
      ? theme.muted
      : seriesColour(theme, Number(mark ? mark === 'no' : isLoss ? value > 0 : value < 0));
    if (ci?.every(Number.isFinite))
      shapes.push(strokes([segment(place(ci[0]), y, place(ci[1]), y)], stroke, uncertain ? 0.8 : 1.4));
    const point = { x: place(value), y };
    const dot: Shape = {
      kind: 'dot',
      ...point,
      radius: 2.5,
      stroke,
      fill: uncertain ? theme.background : stroke,
    };
    shapes.push(mark ? sign(mark, point, 3.2, theme.text) : dot);
  });
  return { area, shapes, height: area.y + area.height + AXIS_HEIGHT };
}
