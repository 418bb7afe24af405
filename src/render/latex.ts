import type { Report } from '../page/report';
import { type Markup, markedUp, SIGNATURE } from './document';
import { figureLatex } from './latexPicture';
import { tableLatex } from './latexTable';
import { prose } from './latexText';

const PREAMBLE = String.raw`% ${SIGNATURE}
% Compile with pdflatex, lualatex or xelatex. Any table or figure can be pasted into a paper as it is.
% Tables need booktabs and array, and long ones longtable. Figures need graphicx and xcolor, and no image files.
\documentclass[a4paper]{article}
\usepackage[margin=1in]{geometry}
\usepackage{array,booktabs,longtable,graphicx,xcolor,float}
\floatplacement{table}{H}
\floatplacement{figure}{H}
\setlength{\belowcaptionskip}{4pt}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\sloppy`;

/** Fonts of wide coverage on Linux, macOS and Windows. */
const FONTS = [
  'DejaVu Sans',
  'Noto Sans CJK SC',
  'Droid Sans Fallback',
  'Noto Sans Devanagari',
  'Noto Sans Thai',
  'Arial Unicode MS',
  'PingFang SC',
  'Segoe UI',
  'Microsoft YaHei',
  'Malgun Gothic',
  'Nirmala UI',
];

/** Defines `\oodname{name}{codes}`. A missing letter would print as nothing, so a font must have them all. */
const OTHER_SCRIPTS = String.raw`% Names in other scripts. Copy this block too if you paste a table or figure that uses \oodname.
% lualatex and xelatex take the first installed font below that has all of a name's letters; add any that you like.
% Without one, and in pdflatex, the letters are written as their codes, such as [U+4E2D].
\makeatletter
\newif\ifood@shown\newif\ifood@fits
\ifdefined\Umathcode
  \usepackage{fontspec}
  \def\ood@fonts{}
  \def\ood@add#1{\IfFontExistsTF{#1}{\expandafter\newfontfamily\csname ood@#1\endcsname{#1}\g@addto@macro\ood@fonts{\ood@try{#1}}}{}}
${FONTS.map((font) => `  \\ood@add{${font}}`).join('\n')}
  \def\ood@check#1{\ifx\relax#1\else\iffontchar\font${'`'}#1\else\ood@fitsfalse\fi\expandafter\ood@check\fi}
  \def\ood@try#1{\ifood@shown\else{\csname ood@#1\endcsname\ood@fitstrue\expandafter\ood@check\ood@name\relax
    \ifood@fits\global\ood@showntrue\ood@name\fi}\fi}
  \DeclareRobustCommand\oodname[2]{\leavevmode\def\ood@name{#1}\global\ood@shownfalse\ood@fonts\ifood@shown\else#2\fi}
\else
  \DeclareRobustCommand\oodname[2]{#2}
\fi
\makeatother`;

const LATEX: Markup = {
  escape: prose,
  section: (title) => `\\section*{${title}}`,
  heading: (text) => `\\subsection*{\\raggedright ${text}}`,
  answer: (text) => text,
  paragraph: (text) => text,
  lead: (text) => `\\textbf{${text}:} `,
  list: (items) =>
    `\\begin{itemize}\\setlength{\\itemsep}{0pt}\n${items.map((item) => `\\item[$\\bullet$] ${item}\n`).join('')}\\end{itemize}`,
  table: tableLatex,
  figure: figureLatex,
};

export function renderLatex({ title, subtitle, sections }: Report): string {
  const head = [`{\\LARGE\\bfseries ${prose(title)}\\par}`, prose(subtitle)];
  const body = [...head, ...markedUp(sections, LATEX)].join('\n\n');
  const preamble = body.includes('\\oodname{') ? `${PREAMBLE}\n${OTHER_SCRIPTS}` : PREAMBLE;
  return `${preamble}\n\\begin{document}\n\n${body}\n\n\\end{document}\n`;
}
