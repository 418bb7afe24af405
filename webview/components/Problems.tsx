import type { VNode } from 'preact';
import { show } from '../state/navigation';
import { useResult } from '../state/queries';
import { Link } from './controls';
import { FileLink, Section } from './text';

/** What was wrong with, or worth knowing about, the files that were read. */
export function Problems({ most = Infinity }: { most?: number }): VNode | null {
  const problems = useResult('problems', {});
  if (!problems?.total) return null;
  const rows = problems.rows.slice(0, most);
  return (
    <Section title="Problems in files">
      <ul class="problems">
        {rows.map(({ file, line, message }) => (
          <li>
            <FileLink file={file} line={line} />: {message}
          </li>
        ))}
      </ul>
      {problems.total > rows.length && (
        <Link onClick={() => show({ view: 'files' })}>and {problems.total - rows.length} more</Link>
      )}
    </Section>
  );
}
