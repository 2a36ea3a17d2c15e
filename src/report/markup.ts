/** Text that is already HTML or XML. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | undefined | false | Part[];

/** A template in which everything but `Markup` is escaped, so the user's text stays text. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(literals.reduce((text, literal, i) => text + render(parts[i - 1]) + literal));
}

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join('');
  if (part instanceof Markup) return part.text;
  return part === undefined || part === false
    ? ''
    : printable(String(part)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Without the characters that XML forbids even when escaped. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

/** A header and rows, from at least one record. All must have the same keys. */
export function withHeader<Cell>(records: Record<string, Cell>[]): (string | Cell)[][] {
  return [Object.keys(records[0]), ...records.map((record) => Object.values(record))];
}

/** The first row is the header. The first `labels` columns are text, and the rest figures. */
export function table([header, ...rows]: Part[][], labels = 1): Markup {
  const style = (column: number): Markup | false => column >= labels && markup` class="figure"`;
  return markup`<div class="scroll"><table>
<thead><tr>${header.map((name, i) => markup`<th${style(i)}>${name}</th>`)}</tr></thead>
<tbody>${rows.map((cells) => markup`<tr>${cells.map((cell, i) => markup`<td${style(i)}>${cell}</td>`)}</tr>\n`)}</tbody>
</table></div>`;
}

/** A whole page that needs no other file and runs no script. */
export function page(title: string, body: Markup): string {
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${title}</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1d232a; background: #fff; max-width: 1280px; margin: 0 auto; padding: 0 16px 48px; }
h1, h2, h3, p, figcaption { overflow-wrap: anywhere; }
h1 { font-size: 1.6em; } h2 { font-size: 1.2em; margin: 1.8em 0 0.3em; }
p, figcaption { color: #49535e; margin: 0.3em 0 0.8em; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 380px), 1fr)); gap: 20px; }
figure { margin: 0; } figure svg, figure img { display: block; width: 100%; height: auto; }
.scroll { overflow-x: auto; margin-bottom: 1em; }
table { border-collapse: collapse; font-size: 14px; }
th, td { padding: 4px 7px; text-align: left; border-bottom: 1px solid #dde2e7; }
th { vertical-align: bottom; } td.figure { white-space: nowrap; }
td:not(.figure) { min-width: 7em; overflow-wrap: anywhere; }
.figure { text-align: right; font-variant-numeric: tabular-nums; }
.dense th, .dense td { padding: 0 3px; font-size: 12px; } .dense .scroll { max-height: 85vh; overflow: auto; }
.dense th { position: sticky; top: 0; background: #fff; }
.cell { display: block; padding: 2px 4px; } .upright { writing-mode: vertical-rl; transform: rotate(180deg); max-height: 14em; }
summary { cursor: pointer; } details details { margin-left: 1em; }
.good { color: #17702f; } .bad { color: #b3261e; font-weight: 600; }
</style>
<h1>${title}</h1>
${body}
</html>
`.text;
}

export function dataUrl(png: Uint8Array): string {
  return `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
}
