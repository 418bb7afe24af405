import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { asText, diagnosticOf } from '../../../src/server/language/toProtocol';
import { diagnostics } from '../../lint/linting';

// CommonMark, section 2.4: a backslash makes any ASCII punctuation mark literal.
test('a hover escapes every mark that could make a link, an image or HTML', () => {
  expect(asText(['![a](b:c) <i>', '\\`d`']).value).toBe('\\!\\[a\\]\\(b\\:c\\) \\<i\\>\n\n\\\\\\`d\\`');
});

test('each code links to a heading of the manual', () => {
  const text = 'ood_sets: [a]\nmetric_for_best_model: test_wer\neval_strategy: steps\neval_steps: 0.5';
  const document = TextDocument.create('file:///logs/train.yaml', 'yaml', 1, text);
  const docs = new URL('../../../docs', import.meta.url).href;
  const links = diagnostics(text).map(
    (each) => new URL(diagnosticOf(document, each, docs).codeDescription!.href),
  );
  expect(links).toHaveLength(4);
  for (const link of links) expect(readFileSync(link, 'utf8')).toContain(`### ${link.hash.slice(1)}\n`);
});
