import type { VNode } from 'preact';
import type { AgreementAnswer } from '../../../src/analyses/queries/agreementQueries';
import type { AnalysisSettings } from '../../../src/study/study';
import { Select } from '../../components/controls';
import { send } from '../../state/host';
import { useResult } from '../../state/queries';

const BY_SEED = 'seeds';
const PER_RUN = 'runs';
const BY_HPARAMS = 'by ';

/** Each choice is saved in `ood-lens.yaml`, so the command line and reports follow it too. */
export function Settings({ result, settings }: AgreementAnswer): VNode {
  const hparams = useResult('groupingChoices', {}) ?? [];
  const save = (changed: Partial<Record<keyof AnalysisSettings, unknown>>): void =>
    send({
      kind: 'edit',
      run: result.runs[0],
      edit: { kind: 'settings', settings: changed as AnalysisSettings },
    });
  const chosen = settings.groupBy.join(', ');
  return (
    <>
      <Select
        label="Runs"
        hint="Which runs are pooled into one result."
        value={settings.perRun ? PER_RUN : chosen ? BY_HPARAMS + chosen : BY_SEED}
        options={[
          { value: BY_SEED, label: 'Seeds pooled' },
          { value: PER_RUN, label: 'Each alone' },
          ...[...new Set([...(chosen ? [chosen] : []), ...hparams])].map((name) => BY_HPARAMS + name),
        ]}
        onChange={(value) =>
          save({
            perRun: value === PER_RUN,
            groupBy: value.startsWith(BY_HPARAMS) ? [value.slice(BY_HPARAMS.length)] : [],
          })
        }
      />
      <Select
        label="Regressor"
        hint="How the in-domain score is taken out. A straight line leaves any curvature in both residuals."
        value={settings.regressor}
        options={[
          { value: 'gam', label: 'GAM' },
          { value: 'linear', label: 'Linear' },
          { value: 'ridge', label: 'Ridge' },
        ]}
        onChange={(regressor) => save({ regressor })}
      />
      <Select
        label="Correlation"
        value={settings.method}
        options={['Pearson', 'Spearman', 'Kendall'].map((label) => ({ label, value: label.toLowerCase() }))}
        onChange={(method) => save({ method })}
      />
    </>
  );
}
