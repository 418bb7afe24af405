import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Block } from '../../src/page/blocks';
import { uniqueNames } from '../../src/text/uniqueNames';
import { AnyChart } from '../charts/AnyChart';
import { Folded, Link } from '../components/controls';
import { Assumptions, Findings, NextStep, ReadingLine } from '../components/remarks';
import { Await } from '../components/status';
import { buttons, field, links } from '../page/controls';
import { PageTable } from '../page/PageTable';
import { send } from '../state/host';
import { attention, choices, choose, mostRows, subject } from '../state/navigation';
import { useResult } from '../state/queries';

function Heading({ text, focus }: { text: string; focus?: string }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (focus === undefined || !attention.isDue) return;
    attention.isDue = false;
    // Arrow keys in a chart choose too, and must not scroll that chart away.
    if (!document.activeElement?.matches('canvas:focus-visible')) heading.current?.scrollIntoView();
  }, [focus]);
  return <h2 ref={heading}>{text}</h2>;
}

function OneBlock({ block }: { block: Block }): VNode {
  switch (block.kind) {
    case 'answer':
      return (
        <>
          <p class="headline">{block.text}</p>
          <NextStep text={block.nextStep} />
          {buttons(block.actions)}
        </>
      );
    case 'paragraph':
      return (
        <p>
          {block.text} {links(block.actions)}
        </p>
      );
    case 'heading':
      return <Heading {...block} />;
    case 'list':
      return (
        <ul class="notes">
          {block.items.map(({ lead, text, actions }) => (
            <li>
              {lead && <strong>{lead}</strong>} {text} {links(actions)}
            </li>
          ))}
        </ul>
      );
    case 'table':
      return <PageTable {...block} />;
    case 'figure':
      return (
        <div class="figures">
          {block.charts.map((chart, at) => (
            <AnyChart key={`${at} ${chart.title}`} chart={chart} caption={block.caption} onChoose={choose} />
          ))}
        </div>
      );
    case 'details':
      return <Folded title={block.title}>{() => drawn(block.blocks)}</Folded>;
    case 'controls':
      return <div class="toolbar">{block.controls.map(field)}</div>;
  }
}

/** Blocks are known by kind and order, so that a remark that comes or goes resets no chart, menu or fold. */
function drawn(blocks: readonly Block[]): VNode[] {
  const unique = uniqueNames();
  return blocks.map((block) => <OneBlock key={unique(block.kind)} block={block} />);
}

/** Any analysis of the registry: its blocks, with its findings under the first picture. */
export function AnalysisView({ view }: { view: string }): VNode {
  const findings = useResult('findingsAbout', { ...subject.value, view })?.about ?? [];
  const asked = { view, choices: { ...choices.value, ...subject.value } };
  return (
    <Await query="page" params={{ ...asked, mostRows: mostRows.value }}>
      {(blocks) => {
        const pictureAt = blocks.findIndex(({ kind }) => kind === 'figure' || kind === 'table');
        const split = pictureAt < 0 ? blocks.length : pictureAt + 1;
        return (
          <>
            {view === 'results' && <ReadingLine />}
            <Assumptions about={subject.value} view={view} most={view === 'curves' ? 1 : undefined} />
            {drawn(blocks.slice(0, split))}
            <Findings findings={findings} atFirst={3} />
            {drawn(blocks.slice(split))}
            {pictureAt >= 0 && (
              <p class="actions">
                <Link onClick={() => send({ kind: 'export-answer', ...asked })}>Export this answer</Link>
              </p>
            )}
          </>
        );
      }}
    </Await>
  );
}
