import type { Heatmap, HeatmapCell, Point } from '../../page/charts';
import { diverging } from '../../page/colours';
import { type KeyEntry, withKey } from './guides';
import {
  type Box,
  type Drawing,
  label,
  type Panel,
  segment,
  type Shape,
  sign,
  strokes,
  TYPE_SIZE,
} from './shapes';
import { fittedNames, widest } from './textWidth';

const HATCH = '#9a9a9a';
const WIDEST_CELL = 76;
const RAMP = Array.from({ length: 21 }, (_, at) => at / 10 - 1);

function hatching({ x, y, width, height }: Box): Shape {
  const gap = Math.min(5, height);
  const lines: Point[][] = [];
  for (let start = gap - height; start < width - 0.01; start += gap) {
    const [from, to] = [Math.max(0, start), Math.min(width, start + height)];
    lines.push(segment(x + from, y + height - (from - start), x + to, y + height - (to - start)));
  }
  return strokes(lines, HATCH, 0.35);
}

/** An uncertain cell is pale and hatched. Where room is short, the sign outranks the number, which needs `letters`. */
function cellShapes(
  { value, text, uncertain, mark }: HeatmapCell,
  box: Box,
  panel: Panel,
  letters = 1,
): Shape[] {
  const [{ measure, theme }, { x, y, width, height }] = [panel, box];
  if (value === null)
    return [
      strokes([segment(x, y, x + width, y + height), segment(x, y + height, x + width, y)], theme.grid),
    ];
  const { fill, ink } = diverging(value * (uncertain ? 0.4 : 1), theme);
  const size = Math.min(TYPE_SIZE, height - 2, (width - 1) / letters);
  const hasText = text !== '' && size >= panel.smallestType - 1;
  const [across, down] = [x + width / 2, y + height / 2];
  const shapes: Shape[] = [{ kind: 'box', ...box, fill }];
  if (uncertain) shapes.push(hatching(box));
  // Where there is room, the sign stands apart, so that a cross does not read as "times".
  const apart = Math.min(size / 3, (width - letters * size) / 3);
  const signAt = { x: hasText ? across - (measure(text) * size) / 2 - apart : across, y: down };
  if (mark) shapes.push(sign(mark, signAt, (hasText ? size * 0.6 : Math.min(width, height, 6)) * 0.4, ink));
  if (hasText) shapes.push(label(text, across + (mark ? size / 3 : 0), down, { size, fill: ink }));
  return shapes;
}

function keyOf({ scale }: Heatmap, panel: Panel): KeyEntry[] {
  const { theme } = panel;
  const ramp = (box: Box): Shape[] =>
    RAMP.map((value, at) => ({
      kind: 'box',
      ...box,
      x: box.x + at * 2,
      width: 2.3,
      fill: diverging(value, theme).fill,
    }));
  const entries: KeyEntry[] = [[scale.low], [scale.high, RAMP.length * 2, ramp]];
  if (scale.uncertain)
    entries.push([
      scale.uncertain,
      10,
      (box) => cellShapes({ value: 0, text: '', uncertain: true }, box, panel),
    ]);
  for (const mark of ['yes', 'no'] as const)
    if (scale[mark])
      entries.push([scale[mark], 5, ({ x, y }) => [sign(mark, { x: x + 2.5, y: y + 4 }, 2.4, theme.text)]]);
  return entries;
}

/** A map may leave its key and its column names to another of the figure. */
export function drawHeatmap(
  map: Heatmap,
  panel: Panel,
  { hasKey, hasNames } = { hasKey: true, hasNames: true },
): Drawing {
  const { rows, columns, cells } = map;
  const rowHeight = Math.min(panel.tallestRow, rows.length > 10 ? 13 : Infinity, panel.tallest / rows.length);
  const roughCell = Math.min((panel.width * 0.8) / columns.length, rowHeight);
  const room = panel.width * (columns.length > 20 ? 0.3 : 0.5);
  const texts = new Set(cells.flat().map((cell) => (cell?.mark ? '0' : '') + (cell?.text ?? '')));
  const letters = widest([...texts], panel.measure) || 1;
  // In a narrow figure, the names shrink with the numbers, instead of leaving those too small to read.
  const even =
    (panel.width - 4 - 2 * columns.length) / (widest(rows, panel.measure) + letters * columns.length);
  const most = Math.min(TYPE_SIZE, roughCell * 0.9, even < panel.smallestType ? Infinity : even);
  const { names, size, length } = fittedNames(rows, room, panel, most);
  const width = Math.min(WIDEST_CELL, (panel.width - length - 4) / columns.length);
  const height = Math.min(rowHeight, width);
  const left = (panel.width + length + 4 - width * columns.length) / 2;
  const area = { x: left, y: 0, width: width * columns.length, height: height * rows.length };
  const gap = Math.min(1, height / 12);
  const shapes = cells.flatMap((line, row) =>
    line.flatMap((cell, column) => {
      const box = { x: left + column * width, y: row * height, width: width - gap, height: height - gap };
      return cell ? cellShapes(cell, box, panel, letters) : [];
    }),
  );
  names.forEach((name, at) =>
    shapes.push(label(name, left - 3, (at + 0.5) * height, { size, anchor: 'end' })),
  );
  if (!hasNames) return { area, shapes, height: area.height };

  const upright = widest(columns, panel.measure) * Math.min(size, panel.smallestType + 0.5) > width - 2;
  const below = fittedNames(columns, upright ? Math.min(200, panel.tallest / 2) : width - 2, panel, size);
  const style = { size: below.size, upright, anchor: upright ? 'end' : 'middle' } as const;
  const top = area.height + (upright ? 2 : 6);
  below.names.forEach((name, at) => shapes.push(label(name, left + (at + 0.5) * width, top, style)));
  const drawing = { area, shapes, height: top + (upright ? below.length : 4) + 4 };
  if (!hasKey) return drawing;
  return withKey(withKey(drawing, [[map.scale.quantity]], panel), keyOf(map, panel), panel);
}
