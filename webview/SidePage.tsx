import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../src/text/phrases';
import { Link } from './components/controls';
import { Assumptions, Findings, ProblemCount } from './components/remarks';
import { Await, WithLogs } from './components/status';
import { Toolbar } from './components/Toolbar';
import { remembered } from './state/host';
import { show, subject } from './state/navigation';
import { useResult } from './state/queries';
import { SmallCurves } from './views/CurvesView';
import { Card } from './views/OverviewView';

/** What the side panel showed of a run. */
interface Look {
  run: string;
  checkpoints: number;
  codes: string[];
}

const MOST_REMEMBERED = 50;
const looks = remembered<Look[]>('lastLooks', []);
/** The page is unloaded while it is hidden, so what it finds remembered at its start is the last look. */
const earlier = new Map(looks.value.map((look) => [look.run, look]));

function Changes(look: Look): VNode | null {
  const [, redraw] = useState({});
  const last = earlier.get(look.run) ?? look;
  const added = look.checkpoints - last.checkpoints;
  looks.value = [...looks.peek().filter(({ run }) => run !== look.run), look].slice(-MOST_REMEMBERED);
  // Without new checkpoints, a change is the reader's own doing: a filter, or a role.
  if (added <= 0) earlier.set(look.run, look);
  const newCodes = new Set(look.codes.filter((code) => !last.codes.includes(code))).size;
  const markSeen = (): void => {
    earlier.set(look.run, look);
    redraw({});
  };
  return added <= 0 ? null : (
    <p class="notice changes">
      Since you looked: +{count(added, 'checkpoint')}
      {newCodes > 0 && `, ${count(newCodes, 'new finding')}`}. <Link onClick={markSeen}>Dismiss</Link>
    </p>
  );
}

/** One run and how its training goes, or for a table of finished models its first answer. */
function Watching(): VNode {
  const shown = useResult('subject', subject.value);
  const trained = shown && shown.checkpoints > 1 ? shown : undefined;
  const watched = trained && !trained.isChosen ? { run: trained.run } : subject.value;
  const findings = useResult('findingsAbout', watched);
  const { about = [], warnings = 0 } = findings ?? {};
  return (
    <Await query="overview" params={{ choices: subject.value, most: 1, first: 'curves' }}>
      {({ found, cards: [card], lacks: [lack] }) => {
        const length =
          card?.curvesOf && trained && `${card.about}, ${count(trained.checkpoints, 'checkpoint')}`;
        const said = ['no-in-domain', card?.isWarning && 'set-falling'];
        return (
          <>
            {card ? (
              <Card {...card} table={undefined} about={length || card.about} open={show} />
            ) : (
              <p class="headline">{`${found}. ${lack?.question} This needs ${lack?.needs}.`}</p>
            )}
            {trained && !card?.curvesOf && <SmallCurves run={trained.run} />}
            <Assumptions about={watched} view={card?.analysis} most={1} />
            {trained && findings && (
              <Changes
                run={trained.run}
                checkpoints={trained.checkpoints}
                codes={about.map(({ code }) => code)}
              />
            )}
            <Findings findings={about.filter(({ code }) => !said.includes(code))} atFirst={2} />
            <p class="actions">
              {warnings > about.filter(({ severity }) => severity !== 'info').length && (
                <Link onClick={() => show({ view: 'overview' })}>
                  Open Overview for {warnings > 1 ? `all ${count(warnings, 'warning')}` : 'a warning'}
                </Link>
              )}
              <ProblemCount />
            </p>
          </>
        );
      }}
    </Await>
  );
}

export function SidePage(): VNode {
  return (
    <main>
      <h1 class="unseen">OOD Lens</h1>
      <Toolbar />
      <WithLogs>
        <Watching />
      </WithLogs>
    </main>
  );
}
