import { followedBy, type Name } from '../../logs/names';
import { parentOf, resolveFolder, fileStem } from '../../logs/paths';
import { holdsOnlyExamples } from '../../logs/examples';
import type { RunPart } from '../../logs/format';
import { partsOfRows } from '../../logs/rows';
import type { KeyHint, Scalar } from '../../logs/run';
import { sharedKeys } from '../../logs/seriesTable';
import { numberIn } from '../../logs/sheet/cells';
import { describesRun, type Meaning, type Statement } from '../reading';
import { fieldsIn, firstMatch, meaningOf, type Slot } from '../template';

const meaningAt = ({ name }: Slot): Meaning => meaningOf(name, 'path');
const isOfRun = (slot: Slot): boolean => describesRun(meaningAt(slot));

/** A run is its file's path without the parts that say something else, such as the set and the step. */
function placeOf(file: string, slots: readonly Slot[], part: RunPart): Pick<RunPart, 'folder' | 'name'> {
  const folderEnd = resolveFolder(parentOf(file), part.folder ?? '').length;
  const folder: string[] = [];
  const name: string[] = [];
  let stem: string | undefined;
  for (const { 0: text, index: start } of file.matchAll(/[^/]+/g)) {
    const end = start + text.length;
    const own = slots.filter(
      (slot) => slot.start <= end && slot.end >= start && (slot.end > start || slot.start === start),
    );
    const isFolder = end < file.length;
    if (isFolder && end >= Math.min(slots[0].start, folderEnd + 1)) folder.unshift('..');
    else if (isFolder) continue;
    // Groups know a seed in a name only as "seed".
    const hidesSeed = own.some((slot) => meaningAt(slot) === 'seed' && !text.includes(slot.name));
    if (hidesSeed || !own.every(isOfRun)) {
      const spell = (slot: Slot): string =>
        (meaningAt(slot) === 'model' ? '' : `${slot.name}=`) + file.slice(slot.start, slot.end);
      name.push(...own.filter(isOfRun).map(spell));
    } else if (!isFolder) stem = own.length > 0 || part.name === fileStem(file) ? fileStem(file) : undefined;
    else if (own.length > 0 || start < folderEnd) (name.length > 0 ? name : folder).push(text);
  }
  return {
    folder: folder.join('/') || undefined,
    name: [...name, ...(stem ? [stem] : [])].join('_') || undefined,
  };
}

/** Moves what a file holds to the address that its path gives. `metrics` are its scores, each with its plain name. */
export function placed(
  file: string,
  parts: readonly RunPart[],
  slots: readonly Slot[],
  metrics: ReadonlyMap<string, string>,
  isStated: boolean,
): RunPart[] {
  const fields = fieldsIn(file, slots);
  const [set, metric] = [fields.get('set'), fields.get('metric') ?? fields.get('score')];
  const count = slots.findLast((slot) => meaningAt(slot) === 'step');
  const step = count && numberIn(file.slice(count.start, count.end), true)?.[0];
  const settings = isStated
    ? [...fields].filter(([name]) => describesRun(meaningOf(name, 'path')) && name !== 'run')
    : [];
  const hparams = settings.map(([name, text]): [string, Scalar] => [
    name.replace('-', '_'),
    name === 'model' ? text : (numberIn(text)?.[0] ?? text),
  ]);

  const moved = (part: RunPart): RunPart => {
    const { folder, name } = placeOf(file, slots, part);
    const isNamedByRows = part.name !== undefined && part.name !== fileStem(file);
    const withRow = (row: Name): Name => followedBy({ name }, row);
    const hints = new Map<string, KeyHint>();
    const keys = part.series.keys.map((logged) => {
      // A table's seed is the same on every set.
      if (
        part.stepName === null &&
        (part.settings?.has(logged) || part.rows?.settings.some((column) => column.name === logged))
      )
        return logged;
      const known = part.hints?.keys?.get(logged);
      // Where the path names the metric, what is left of a key can only name the set.
      const ownSet = known?.set ?? (metric && part.series.keys.length > 1 ? logged : undefined);
      const key = (metric ? [set, ownSet, metric] : [set, logged]).filter(Boolean).join('/');
      const address = {
        set: [set, ownSet].filter(Boolean).join('/') || undefined,
        metric: metric ?? known?.metric ?? metrics.get(logged),
      };
      if ((set ?? metric) && metrics.has(logged))
        hints.set(key, { ...known, ...address, ...(isStated && { isScore: true }) });
      else if (known) hints.set(key, known);
      return key;
    });
    const series = { ...part.series, keys: sharedKeys(keys) };
    const next: RunPart = {
      ...part,
      folder,
      ...(part.rows ? { name: undefined } : withRow(isNamedByRows ? part : {})),
      rows: part.rows && { ...part.rows, names: part.rows.names.map(withRow) },
      hparams: hparams.length > 0 ? new Map([...part.hparams, ...hparams]) : part.hparams,
      series,
      examples: part.examples?.map((each) => ({
        ...each,
        key: each.key === undefined ? undefined : keys[part.series.keys.indexOf(each.key)],
        step: part.stepName === null ? (step ?? null) : each.step,
      })),
      hints: hints.size > 0 ? { ...part.hints, keys: hints } : part.hints,
    };
    if (!count || step === undefined || part.stepName !== null) return next;
    const stepLists = series.stepLists.map(() => step);
    return {
      ...next,
      stepName: count.name,
      isFinal: false,
      settings: undefined,
      series: { ...series, stepLists },
    };
  };
  return (count ? parts.flatMap(partsOfRows) : parts).map((part) =>
    holdsOnlyExamples(part) ? part : moved(part),
  );
}

/** A format that has no table still has keys. Returns the parts with what the templates say of them, and those that fitted. */
export function withKeyTemplates(
  parts: readonly RunPart[],
  statements: readonly Statement[],
): { parts: RunPart[]; used: Set<Statement> } {
  const used = new Set<Statement>();
  const hinted = (part: RunPart): RunPart => {
    const keys = new Map(part.hints?.keys);
    for (const key of part.series.keys) {
      const match = firstMatch(statements, key);
      const fields = match && fieldsIn(key, match.slots);
      if (!match || !fields?.has('set')) continue;
      used.add(match.statement);
      keys.set(key, {
        ...keys.get(key),
        set: fields.get('set'),
        metric: fields.get('metric'),
        isScore: true,
      });
    }
    return { ...part, hints: { ...part.hints, keys } };
  };
  return { parts: parts.map(hinted), used };
}
