import type { Table } from '../page/blocks';
import { styledCaption } from '../page/build';
import type { Report } from '../page/report';
import { type Markup, markedUp, SIGNATURE } from './document';
import { escapeXml, figureSvg } from './svg';

const STYLE = `
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; color: #111; background: #fff;
  font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; }
h3 { margin-top: 2rem; }
h2, h3, caption { break-after: avoid; }
header p, caption, figcaption { color: #444; }
nav a { white-space: nowrap; margin-right: 1rem; color: #0b5cad; }
li { margin: 0.4rem 0; }
.answer { padding: 0.5rem 0.8rem; border-left: 4px solid #1464af; background: #f3f7fb; }
figure, .table { margin: 1.5rem 0; }
figure, tr, .answer { break-inside: avoid; }
svg { width: 100%; height: auto; }
caption, figcaption { font-size: 0.9em; text-align: left; padding: 0.3rem 0; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.9em; border-bottom: 2px solid #111; }
thead { border-top: 2px solid #111; border-bottom: 1px solid #111; }
th, td { padding: 0.2rem 0.5rem; text-align: left; vertical-align: top; overflow-wrap: normal; }
th { vertical-align: bottom; }
tbody tr:nth-child(even) { background: #f6f6f6; }
.long { overflow-wrap: anywhere; min-width: 7em; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
@media print { body { max-width: none; margin: 0; font-size: 10pt; } nav { display: none; } .table { overflow: visible; } }
`;

/** Only a cell with a word this long may break inside words, or narrow tables would break them all. */
const LONG_WORD = /\S{18}/;

export function tableHtml(table: Table, number: number): string {
  const { columns, rows, details } = table;
  const rowHtml = (tag: 'th' | 'td', cells: readonly string[], row = -1): string => {
    const written = cells.map((text, at) => {
      const classes = [columns[at].numeric && 'number', LONG_WORD.test(text) && 'long'].filter(Boolean);
      const attribute = classes.length > 0 ? ` class="${classes.join(' ')}"` : '';
      const content = details?.[row]?.[at]?.strong ? `<b>${escapeXml(text)}</b>` : escapeXml(text);
      return `<${tag}${attribute}>${content}</${tag}>`;
    });
    return `<tr>${written.join('')}</tr>`;
  };
  const titles = columns.map(({ title }) => title);
  return [
    `<div class="table"><table><caption><b>Table ${number}.</b> ${escapeXml(styledCaption(table))}</caption>`,
    `<thead>${rowHtml('th', titles)}</thead><tbody>`,
    ...rows.map((cells, row) => rowHtml('td', cells, row)),
    '</tbody></table></div>',
  ].join('\n');
}

const HTML: Markup = {
  escape: escapeXml,
  section: (title, number) => `<h2 id="section-${number}">${title}</h2>`,
  heading: (text) => `<h3>${text}</h3>`,
  answer: (text) => `<p class="answer">${text}</p>`,
  paragraph: (text) => `<p>${text}</p>`,
  lead: (text) => `<b>${text}:</b> `,
  list: (items) => `<ul>\n${items.map((item) => `<li>${item}</li>\n`).join('')}</ul>`,
  table: tableHtml,
  figure: (figure, number) =>
    `<figure>${figureSvg(figure)}\n<figcaption><b>Figure ${number}.</b> ${escapeXml(figure.caption)}</figcaption></figure>`,
};

/** One file, whose policy forbids scripts and requests. */
export function renderHtml({ title, subtitle, sections }: Report): string {
  const links = sections.map((section, at) => `<a href="#section-${at + 1}">${escapeXml(section.title)}</a>`);
  return [
    '<!doctype html>',
    `<!-- ${SIGNATURE} -->`,
    '<html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${escapeXml(title)}</title>`,
    `<style>${STYLE}</style></head><body>`,
    `<header><h1>${escapeXml(title)}</h1><p>${escapeXml(subtitle)}</p><nav>${links.join(' ')}</nav></header><main>`,
    ...markedUp(sections, HTML),
    '</main></body></html>\n',
  ].join('\n');
}
