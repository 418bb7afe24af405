import { countLeading, plainName } from '../../reading/guess/columnKinds';
import { fileName, fileStem, folderName } from '../paths';
import type { Role, RunHints } from '../run';
import { KNOWN, type Dialect, type Sheet } from '../sheet/sheet';

/** In WILDS, plain `val` and `test` are the shifted splits. */
const ROLES = new Map<string, Role>([
  ['train', 'train'],
  ['id_val', 'in-domain'],
  ['id_test', 'in-domain'],
  ['val', 'ood'],
  ['ood_val', 'ood'],
  ['test', 'ood'],
]);
const AGGREGATE = /[_-](avg|all|wg)$|^ap$|\(overall\)$/i;
/** The official metrics of FMoW and Amazon. Other columns score one group each. */
const WORST_CASE = /_worst_[a-z]+$|percentile/;

/** `<split>_eval.csv` holds the scores, and `<split>_algo.csv` running averages within an epoch. */
function wilds(path: string, names: readonly string[]): Dialect | undefined {
  const [, set, kind] = /^(\w+)_(eval|algo)\.csv$/.exec(fileName(path)) ?? [];
  if (!set || !names.includes('epoch') || !names.some((name) => AGGREGATE.test(name))) return undefined;
  const keyOf: Dialect['keyOf'] = (metric) => {
    if (kind === 'algo') return { key: `${set}_algo/${metric}`, hint: { role: 'ignored' } };
    const isOverall = (AGGREGATE.test(metric) || WORST_CASE.test(metric)) && !metric.startsWith('count');
    return { key: `${set}/${metric}`, hint: { set, metric, role: isOverall ? ROLES.get(set) : 'ignored' } };
  };
  return { ...KNOWN, format: 'wilds', place: {}, keyOf, repeatsSteps: kind === 'algo' };
}

/** Beside `ood_val`, plain `val` is the in-domain split. */
export function settleWildsRoles(hints: RunHints): RunHints {
  const keys = [...(hints.keys ?? [])];
  if (!keys.some(([, { set }]) => set === 'ood_val')) return hints;
  const settled = new Map(keys);
  for (const [key, hint] of keys)
    if (hint.set === 'val' && hint.role === 'ood') settled.set(key, { ...hint, role: 'in-domain' });
  return { ...hints, keys: settled };
}

/** Knows a table's writer by its path and its columns. */
export function tableDialect(path: string, sheet: Sheet): Dialect {
  const columns = sheet.columns.map(({ name }) => name);
  const names = columns.map(plainName);
  const has = (...wanted: string[]): boolean => wanted.every((name) => names.includes(name));

  // A chart saved from W&B: the x axis, then a column "run - metric" for each line, with its band.
  const axes = columns.filter((name) => !name.includes(' - '));
  if (axes.length === 1 && columns.some((name) => /__(MIN|MAX)$/.test(name)))
    return {
      ...KNOWN,
      format: 'wandb-export',
      steps: axes,
      stated: [{ place: 'key', text: '{run} - {score}', by: 'format' }],
      ignored: /__(min|max)$|____step$/,
      whyIgnored: "of the chart's bands and of W&B's own step",
    };
  // DVCLive has a file a metric, under `plots/metrics/`. The path below that is the key.
  const [, root, key] = /^.*\/(plots\/metrics|scalars)\/(.+)\.tsv$/.exec(path) ?? [];
  if (key && has('step') && names.length <= 3) {
    const place = { folder: `${root}/${key}`.split('/').slice(1).fill('..').join('/') };
    return {
      ...KNOWN,
      format: 'dvclive',
      steps: ['step'],
      place,
      keyOf: () => ({ key }),
      ignored: /^timestamp$/,
    };
  }
  // TensorBoard's download button names the run and the tag in the file's name alone.
  if (names.length === 3 && has('wall_time', 'step', 'value')) {
    const [, name, tag = fileStem(path)] = /^run[-_](.*?)-tag-(.+)$/.exec(fileStem(path)) ?? [];
    const place = { name: name === '.' ? undefined : name };
    return { format: 'csv', certain: true, place, keyOf: () => ({ key: tag }), ignored: /^wall_time$/ };
  }
  const ofWilds = wilds(path, names);
  if (ofWilds) return ofWilds;
  if (has('training_iteration', 'time_total_s'))
    return { ...KNOWN, format: 'ray', steps: ['training_iteration'] };
  if (has('epoch', 'lr/pg0')) return { format: 'ultralytics', certain: true };
  if (has('epoch', 'train_loss', 'eval_top1')) return { format: 'timm', certain: true };
  if (fileName(path) === 'metrics.csv' && has('step') && /^version_\d+$/.test(folderName(path)))
    return { ...KNOWN, format: 'lightning', steps: ['step'] };
  const isKeras = has('epoch', 'loss', 'val_loss') && countLeading(names) === 1;
  return isKeras ? { format: 'keras', certain: true } : { format: 'csv' };
}
