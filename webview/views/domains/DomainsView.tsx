import type { VNode } from 'preact';
import type { DomainsPage } from '../../../src/analyses/domains/queries';
import { Await } from '../../components/Await';
import { Select } from '../../components/controls';
import { Findings } from '../../components/Findings';
import { InDomainQuestion } from '../../components/InDomainQuestion';
import { Headline, Notes } from '../../components/text';
import { useSelection } from '../../state/navigation';
import { Drops, Kinds, Matrix } from './Matrix';
import { Asymmetries, Scores } from './tables';
import { Trends } from './Trends';

function Choices({ experiments, experiment, models, modelCount, model }: DomainsPage): VNode {
  const [, select] = useSelection('domains');
  return (
    <div class="toolbar">
      {experiments.length > 1 && (
        <Select
          wide
          label="Test sets"
          value={experiment.name}
          options={experiments}
          onChange={(name) => select({ experiment: name, model: undefined })}
        />
      )}
      {models.length > 1 && (
        <Select
          wide
          label={modelCount > models.length ? `Model (${models.length} of ${modelCount})` : 'Model'}
          value={model.name}
          options={models}
          onChange={(name) => select({ model: name })}
        />
      )}
    </div>
  );
}

function Page(page: DomainsPage): VNode {
  const { experiment, model, modelCount, findings } = page;
  return (
    <>
      <Choices {...page} />
      <Headline provisional={experiment.provisional}>
        {modelCount > 1 ? experiment.summary : model.summary}
      </Headline>
      {modelCount > 1 && (
        <p>
          <strong>{model.name}.</strong> {model.summary}
        </p>
      )}
      <div class="figures">
        {(experiment.crossDomain || model.rows.length > 1) && <Matrix {...page} />}
        <Drops {...page} />
        <Kinds {...page} />
      </div>
      <Findings findings={findings} />
      <Scores {...page} />
      <Asymmetries {...page} />
      <Trends page={page} against="size" />
      <Trends page={page} against="pretraining-steps" />
      <Notes notes={experiment.notes} />
    </>
  );
}

export function DomainsView(): VNode {
  const [{ experiment, model }] = useSelection('domains');
  return (
    <Await query="domainsPage" params={{ experiment, model }}>
      {(page) =>
        'reason' in page ? (
          <>
            <Headline>{page.reason}</Headline>
            <InDomainQuestion />
          </>
        ) : (
          <Page {...page} />
        )
      }
    </Await>
  );
}
