import type { GroupResult } from '../../analyses/agreement/result';
import { bucketsOf } from '../../study/buckets';
import type { AnalysisSettings, Study } from '../../study/study';
import { listOf } from '../../text/phrases';

const CORRELATIONS = { pearson: "Pearson's r", spearman: "Spearman's ρ", kendall: "Kendall's τ-b" };

const CHECKPOINTS =
  'Across checkpoints, each run was fitted alone, the runs of a group were pooled on Fisher’s z scale, and the test allows for serial correlation, training progress and noise in the in-domain score.';
const MODELS =
  'Across models, the models were taken as independent, unless a note says that seeds of one configuration were allowed for.';
const VERDICT_RULE =
  'Sets agree or conflict when q < 0.05 (Benjamini–Hochberg over a group’s pairs), and are unrelated when the whole interval lies within ±0.3. The idea follows Boglioni et al. (arXiv:2512.07832); the settings and the inference are OOD Lens’s own, and make no claim to reproduce that paper’s numbers.';

function curveOf({ regressor, lambda }: AnalysisSettings): string {
  if (regressor === 'linear') return 'a least-squares line';
  const penalty =
    lambda === 'gcv'
      ? 'λ chosen by generalised cross-validation'
      : `λ = ${lambda ?? (regressor === 'gam' ? 0.6 : 1)}`;
  return regressor === 'gam' ? `a GAM (20 cubic B-splines, ${penalty})` : `ridge regression (${penalty})`;
}

function groupingOf({ groupBy, perRun }: AnalysisSettings): string {
  if (perRun) return ', with each run analysed on its own';
  return groupBy.length > 0 ? `, with runs grouped by ${listOf(groupBy, groupBy.length)}` : '';
}

/** Study files can give different groups different settings, so each setting in use is stated. */
export function agreementMethod(study: Study, groups: readonly GroupResult[]): string {
  const settingsOf = new Map(study.runs.map(({ run, settings }) => [run.id, settings]));
  const recipes = bucketsOf(groups, ({ runs, across, method }) => {
    const settings = settingsOf.get(runs[0]) ?? study.runs[0].settings;
    return `OOD set was regressed on the in-domain score with ${curveOf(settings)}, and the residuals were correlated across ${across} by ${CORRELATIONS[method]}${groupingOf(settings)}.`;
  });
  const uses = (wanted: GroupResult['across']): boolean => groups.some(({ across }) => across === wanted);
  return [
    ...[...recipes].map(([recipe, like]) => {
      const names = like.map(({ name }) => name);
      return recipes.size === 1 ? `Each ${recipe}` : `For ${listOf(names)}, each ${recipe}`;
    }),
    'Scores were oriented so that higher is better. The 95% intervals and p-values come from a second, unpenalised spline fit, and are cautious.',
    ...(uses('checkpoints') ? [CHECKPOINTS] : []),
    ...(uses('models') ? [MODELS] : []),
    VERDICT_RULE,
  ].join(' ');
}
