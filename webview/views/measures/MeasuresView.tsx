import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { MeasuresResult, TargetResult } from '../../../src/analyses/measures/result';
import { count } from '../../../src/text/phrases';
import { referenceAmong } from '../../../src/text/referenceTarget';
import { Await } from '../../components/Await';
import { Button, Select, TextField } from '../../components/controls';
import { Findings } from '../../components/Findings';
import { Headline, Notes, Section } from '../../components/text';
import { send } from '../../state/host';
import { useSelection } from '../../state/navigation';
import type { SweepChoice } from './labels';
import { MeasureEvidence } from './MeasureEvidence';
import { ModelPick } from './ModelPick';
import { RankingTable } from './RankingTable';
import { ShiftMaps } from './ShiftMaps';

type Props = MeasuresResult & { choice: SweepChoice };

const SECTIONS = { ranking: 'Ranking', shifts: 'Map of shifts', selection: 'Pick a model' };
const NO_SPLIT = '(nothing)';
/** A condition is not worth asking about until the typing pauses. */
const TYPING_MS = 500;

/** The user's choices, or defaults where they have made none or the logs no longer hold them. */
function useChoices({ targets, measures, hparams }: MeasuresResult): {
  section: string;
  target: TargetResult;
  alike: TargetResult[];
  row: number;
  by?: string;
} {
  const [chosen] = useSelection('measures');
  const target = targets.find(({ name }) => name === chosen.target) ?? targets[0];
  const row = measures.findIndex(({ key }) => key === chosen.measure);
  const best = target?.measures.findIndex(({ rank }) => rank === 1);
  return {
    section: Object.keys(SECTIONS).find((name) => name === chosen.section) ?? 'ranking',
    target,
    alike: targets.filter(({ kind }) => kind === target.kind),
    row: row >= 0 ? row : Math.max(0, best),
    by: hparams.find((name) => name === chosen.by),
  };
}

function Toolbar(result: MeasuresResult): VNode {
  const { sweep, sweeps, targets, hparams } = result;
  const [chosen, select] = useSelection('measures');
  const { section, target, by } = useChoices(result);
  const typing = useRef<number>();
  const type = (text: string): void => {
    select({ typed: text });
    clearTimeout(typing.current);
    typing.current = window.setTimeout(() => select({ where: text }), TYPING_MS);
  };
  return (
    <div class="toolbar">
      {sweep !== null && (
        <span class="segments" role="group" aria-label="Section">
          {Object.entries(SECTIONS).map(([name, title]) => (
            <button type="button" aria-pressed={name === section} onClick={() => select({ section: name })}>
              {title}
            </button>
          ))}
        </span>
      )}
      {sweeps.length > 1 && (
        <Select
          label="Sweep"
          hint="Runs that are scored on the same sets. Sweeps are never mixed."
          value={sweep ?? chosen.sweep ?? sweeps[0].name}
          options={sweeps.map(({ name, models }) => ({
            value: name,
            label: `${name} (${count(models, 'model')})`,
          }))}
          onChange={(name) => select({ sweep: name, where: undefined, typed: undefined })}
        />
      )}
      {sweep !== null && section !== 'selection' && (
        <Select
          label="Target"
          hint="A gap is the training score less a test score, so an untrained model has the smallest."
          value={target.name}
          options={targets.map(({ name, kind, label, definition }) => ({
            value: name,
            label: kind === 'gap' ? label : definition,
          }))}
          onChange={(name) => select({ target: name })}
        />
      )}
      {hparams.length > 0 && section !== 'selection' && (
        <Select
          label="Split by"
          hint="Colours the scatter plot, and draws the map of shifts for each value."
          value={by ?? NO_SPLIT}
          options={[NO_SPLIT, ...hparams]}
          onChange={(name) => select({ by: name })}
        />
      )}
      {sweeps.length > 0 && (
        <TextField
          label="Only models with"
          value={chosen.typed}
          placeholder="lr<0.1; optimizer=sgd"
          onInput={type}
        />
      )}
    </div>
  );
}

function Evidence(props: Props): VNode {
  const [, select] = useSelection('measures');
  const { target, alike, row, by } = useChoices(props);
  return (
    <MeasureEvidence
      {...{ row, target, by }}
      choice={props.choice}
      measure={props.measures[row]}
      targets={alike}
      onTarget={(name) => select({ target: name })}
    />
  );
}

function Ranking(props: Props): VNode {
  const { choice, measures, findings } = props;
  const [, select] = useSelection('measures');
  const { target, alike, row } = useChoices(props);
  const reference = referenceAmong(alike);
  return (
    <>
      <Evidence {...props} />
      <Section title={`Ranked against ${target.definition}`}>
        <RankingTable
          {...{ choice, measures, target }}
          reference={reference === target ? undefined : reference}
          shifts={alike.filter((each) => each !== reference)}
          selected={measures[row].key}
          onSelect={(measure) => {
            select({ measure });
            window.scrollTo(0, 0);
          }}
        />
      </Section>
      <Findings findings={findings} />
    </>
  );
}

function Shifts(props: Props): VNode {
  const [{ clicked }, select] = useSelection('measures');
  const { target, row, by } = useChoices(props);
  const maps = ({ measures, targets }: Pick<MeasuresResult, 'measures' | 'targets'>, name: string): VNode => (
    <ShiftMaps
      measures={measures}
      targets={targets.filter(({ kind }) => kind === target.kind)}
      selected={clicked === name ? { measure: props.measures[row].key, target: target.name } : {}}
      onSelect={(measure, chosen) => select({ measure, target: chosen, clicked: name })}
    >
      {by !== undefined && <p class="muted">These two figures show the whole sweep.</p>}
      <Evidence {...props} />
    </ShiftMaps>
  );
  if (by === undefined) return maps(props, 'all');
  return (
    <Await query="measureRegimes" params={{ ...props.choice, by }}>
      {(result) =>
        'regimes' in result ? (
          result.regimes.map((regime) => (
            <Section key={regime.name} title={regime.name}>
              <p>{regime.summary}</p>
              {regime.targets.some(({ kind }) => kind === target.kind) && maps(regime, regime.name)}
            </Section>
          ))
        ) : (
          <p class="notice">{result.summary}</p>
        )
      }
    </Await>
  );
}

function Body(props: Props): VNode {
  const { choice, sweep, summary, provisional, badChoice } = props;
  const { section } = useChoices(props);
  if (sweep === null) {
    return (
      <>
        <Headline>{summary}</Headline>
        {!badChoice && (
          <>
            <p>
              Log measures under keys such as measure/sharpness. The probe works out over 50 for a PyTorch
              model.
            </p>
            <Button onClick={() => send({ kind: 'command', command: 'addProbe' })}>Add the probe</Button>
          </>
        )}
      </>
    );
  }
  if (section === 'selection') {
    return (
      <Await query="measureSelection" params={choice}>
        {(result) =>
          'rules' in result ? (
            <ModelPick {...result} provisional={provisional} />
          ) : (
            <Headline>{result.summary}</Headline>
          )
        }
      </Await>
    );
  }
  return (
    <>
      <Headline provisional={provisional}>{summary}</Headline>
      <Notes notes={props.notes} />
      {section === 'shifts' ? <Shifts {...props} /> : <Ranking {...props} />}
    </>
  );
}

export function MeasuresView(): VNode {
  const [{ sweep, where }] = useSelection('measures');
  const choice = { sweep, where };
  return (
    <Await query="measureRanking" params={choice}>
      {(result) => (
        <>
          <Toolbar {...result} />
          <Body {...result} choice={choice} />
        </>
      )}
    </Await>
  );
}
