import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { cli, folderWith } from './support/cli';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const MANUAL =
  'tutorial recipes example claims findings cli scores roles following reports selection measures domains results predictions language-models methods formats formats-binary study-file'.split(
    ' ',
  );
const PAGES = ['README.md', ...MANUAL.map((name) => `docs/${name}.md`)];

/** In a `console` block each `$` line is a command, above its output. An `sh` block shows no output. */
function commandsOf(page: string) {
  const text = readFileSync(join(ROOT, page), 'utf8').replaceAll('\r\n', '\n');
  return [...text.matchAll(/^```(console|sh)\n(.*?)^```/gms)].flatMap(([, kind, block]) => {
    const parts = kind === 'sh' ? (block.match(/^ood-lens .*/gm) ?? []) : block.split(/^\$ /m).slice(1);
    return parts.map((part) => {
      const [line, ...shown] = part.split('\n');
      return { line, shown: shown.join('\n') };
    });
  });
}

/** The arguments as a shell would pass them, less a comment or a redirection. The examples are read in place. */
function argumentsOf(line: string) {
  const words = line.replace(/ [#>] .*/, '').match(/'[^']*'|\S+/g) ?? [];
  return words
    .slice(1)
    .map((word) => (/^(media|test)\//.test(word) ? join(ROOT, word) : word.replaceAll("'", '')));
}

/** A page may wrap a line, and a column's width depends on rows that it leaves out. */
const unwrapped = (text: string) => text.replace(/-{2,}/g, '--').replace(/\s+/g, ' ').trim();

function expectExcerpts(output: string, shown: string, line: string) {
  let rest = unwrapped(output);
  for (const excerpt of shown.split('...').map(unwrapped)) {
    expect(rest, line).toContain(excerpt);
    rest = rest.slice(rest.indexOf(excerpt) + excerpt.length);
  }
}

test.each(PAGES)('the commands of %s print what the page shows', async (page) => {
  const commands = commandsOf(page);
  expect(commands).not.toEqual([]);
  const before = process.cwd();
  process.chdir(folderWith({}));
  onTestFinished(() => process.chdir(before));

  for (const [at, { line, shown }] of commands.entries()) {
    if (line.startsWith('cat ')) {
      const [file] = argumentsOf(line);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, shown);
    } else if (line !== 'echo $?') {
      expect(line).toMatch(/^ood-lens /);
      const { code, stdout, stderr } = await cli(...argumentsOf(line));
      const next = commands.at(at + 1);
      expect(code, `${line}\n${stderr}`).toBe(next?.line === 'echo $?' ? Number(next.shown) : 0);
      expectExcerpts(stdout + stderr, shown, line);
    }
  }
});
