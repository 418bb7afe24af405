import type { VNode } from 'preact';
import type { Destination } from '../../src/page/controls';
import type { QueryResult } from '../../src/protocol';
import { count } from '../../src/text/phrases';
import { AnyChart } from '../charts/AnyChart';
import { Link } from '../components/controls';
import {
  Assumptions,
  Findings,
  NextStep,
  ProblemCount,
  Provisional,
  ReadingLine,
} from '../components/remarks';
import { Await } from '../components/status';
import { buttons } from '../page/controls';
import { PageTable } from '../page/PageTable';
import { goTo, subject } from '../state/navigation';
import { useResult } from '../state/queries';
import { SmallCurves } from './CurvesView';

type CardProps = QueryResult<'overview'>['cards'][number] & {
  isLead?: boolean;
  /** Leads to the page that has the whole answer. */
  open: (destination: Destination) => void;
};

/** One question and its answer. */
export function Card(card: CardProps): VNode {
  const { analysis, question, about, nextStep, chart, table } = card;
  const open = (choices = {}): void =>
    card.open({ view: analysis, selection: { ...card.selection, ...choices } });
  return (
    <section class={card.isLead ? 'card lead' : 'card'} data-analysis={analysis}>
      <h2>
        {question} {card.provisional && <Provisional />}
      </h2>
      {about && <p class="about muted">{about}</p>}
      <p class={card.isWarning ? 'headline notice warning' : 'headline'}>{card.summary}</p>
      {card.curvesOf && <SmallCurves run={card.curvesOf} />}
      {chart && <p class="muted">{chart.title}</p>}
      {chart && <AnyChart small chart={chart} caption={question} onChoose={open} />}
      {table && <PageTable {...table} total={undefined} />}
      <NextStep text={nextStep} />
      {card.aside && <p>{card.aside}</p>}
      <p class="next">
        <Link onClick={() => open()}>
          Open {card.place}
          {table?.total ? ` for all ${count(table.total, 'row')}` : ''}
        </Link>
      </p>
    </section>
  );
}

/** It asks only once the cards are shown, so that they don't wait for it. */
function Warnings(): VNode {
  const warnings = useResult('findings', {})?.filter(({ severity }) => severity !== 'info') ?? [];
  return <Findings findings={warnings} atFirst={3} />;
}

/** The first answer is asked for alone, so that it doesn't wait for the slower ones. */
export function OverviewView(): VNode {
  return (
    <Await query="overview" params={{ choices: subject.value, most: 1 }}>
      {({ found, cards: [lead] }) => (
        <>
          <p class="actions">
            <span class="found">{found}</span>
            <ProblemCount />
          </p>
          <ReadingLine />
          <Assumptions about={subject.value} />
          {lead && <Card isLead {...lead} open={goTo} />}
          <Await query="overview" params={{ choices: subject.value }}>
            {({ cards: [, ...cards], lacks }) => (
              <>
                <Warnings />
                <div class="cards">
                  {cards.map((card) => (
                    <Card key={card.analysis} {...card} open={goTo} />
                  ))}
                </div>
                {!lead && lacks[0]?.action && buttons([lacks[0].action])}
                {lacks.length > 0 && <h2>What these logs can't answer yet</h2>}
                <ul class="lacks">
                  {lacks.map(({ analysis, place, question, needs }) => (
                    <li key={analysis}>
                      {question} This needs {needs}.{' '}
                      <Link onClick={() => goTo({ view: analysis })}>Open {place}</Link>
                    </li>
                  ))}
                </ul>
              </>
            )}
          </Await>
        </>
      )}
    </Await>
  );
}
