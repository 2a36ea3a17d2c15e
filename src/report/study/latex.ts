import { printable } from '../markup.js';
import type { Statistics } from './results.js';
import { rankingNotes, rankingTable } from './tables.js';

const COLUMNS = [
  'Configuration',
  'Solved',
  'Expanded',
  'Total ratio',
  'Geometric mean (95%)',
  'Reopened',
  'h/C*',
  'Worst',
  'µs',
  'Memory',
  'Build',
];
/** A column is left out if this is all that it says, so that the table fits a page. */
const USUAL: Record<string, string> = { Reopened: '0', Worst: '1.000' };
const COMMANDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '×': '$\\times$',
  µ: '$\\mu$',
  // After a row's end, these would be read as its options.
  '[': '{[}',
  '*': '{*}',
};
const GREEK =
  'alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi _ pi rho varsigma sigma tau upsilon varphi chi psi omega'.split(
    ' ',
  );

/** The ranking as a `tabular`, to be put in a document that uses booktabs. */
export function latexTable(statistics: Statistics[]): string {
  const table = rankingTable(statistics);
  const columns = COLUMNS.map((name) => table[0].indexOf(name)).filter(
    (at) => at >= 0 && table.slice(1).some((row) => row[at] !== USUAL[table[0][at]]),
  );
  const [header, ...rows] = table.map(
    (row, line) => `${columns.map((at) => (line === 0 ? heading : escaped)(row[at])).join(' & ')} \\\\`,
  );
  const lines = [
    '% Needs \\usepackage{booktabs}.',
    '{\\scriptsize\\setlength{\\tabcolsep}{2.5pt}',
    `\\begin{tabular}{l${'r'.repeat(columns.length - 1)}}`,
    '\\toprule',
    header,
    '\\midrule',
  ];
  const foot = rankingNotes(statistics).map((note) => `\\multicolumn{${columns.length}}{l}{${note}} \\\\`);
  return `${[...lines, ...rows, '\\bottomrule', ...foot, '\\end{tabular}', '}'].join('\n')}\n`;
}

function heading(name: string): string {
  return name.includes(' ') ? `\\shortstack[r]{${escaped(name).replace(' ', '\\\\')}}` : escaped(name);
}

function escaped(text: string): string {
  return printable(text)
    .replace(/\s+/g, ' ')
    .replace(
      /[\\~^<>|×µ[*&%$#_{}α-ξπ-ω]/g,
      (mark) => COMMANDS[mark] ?? (mark >= 'α' ? `$\\${GREEK[mark.charCodeAt(0) - 0x3b1]}$` : `\\${mark}`),
    );
}
