/** A number for people: grouped in thousands, with decimals only where it is small. */
export function figure(value: number): string {
  const rounded = Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4));
  // Not `toLocaleString`, whose first call takes as long as a small run.
  return Math.abs(rounded) >= 1000 ? String(rounded).replace(/\B(?=(?:\d{3})+$)/g, ',') : String(rounded);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 10 ? 2 : 0)} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** Lines of a label and its value, with the values aligned. */
export function labelled(entries: Record<string, string | undefined>): string[] {
  const shown = Object.entries(entries).filter(([, value]) => value !== undefined);
  const width = Math.max(...shown.map(([label]) => label.length));
  return shown.map(([label, value]) => `${label.padEnd(width)}  ${value}`);
}

/** A table for a terminal: the first `labels` columns to the left, and the figures to the right. */
export function aligned(rows: string[][], labels = 1): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column < labels ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) =>
    row
      .map(pad)
      .join('  ')
      .replace(/\p{Cc}/gu, ' ')
      .trimEnd(),
  );
}
