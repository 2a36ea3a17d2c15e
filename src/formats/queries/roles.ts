import { InputError, quote } from '../../base/errors.js';
import { type Header, nameKey } from '../table/header.js';

const AXES = ['x', 'y', 'z', 'floor', 'lon', 'lat'];
export const QUERY_ROLES = [
  'id',
  ...['start', 'via', 'goal'].flatMap((end) => [end, ...AXES.map((axis) => `${end}_${axis}`)]),
  'reference',
  'bucket',
];
export const POINT_ROLES = ['id', 'node', ...AXES, 'sequence'];

/** A part that a column plays, and the name of that column. */
type Assignment = [role: string, column: string];

/** The text of `--columns`, such as `start=O,goal=D`. A comma belongs to a column's name unless `word=` follows it. */
export function parseColumns(text: string): Assignment[] {
  const all = [...new Set([...QUERY_ROLES, ...POINT_ROLES])];
  return text.split(/,(?=\s*[\w -]+=)/).map((entry) => {
    const [, wanted = '', column] = /^([^=]+)=(.+)$/s.exec(entry.trim()) ?? [];
    const role = all.find((known) => nameKey(known) === nameKey(wanted));
    if (role) return [role, column.trim()];
    throw new InputError(
      `--columns takes ROLE=COLUMN, as in start=O,goal=D, not ${quote(entry)}. The roles are ${all.join(', ')}`,
    );
  });
}

/** Refuses a role that this kind of table does not have. */
export function assignmentsFor(roles: string[], kind: string, text?: string): Assignment[] {
  const assignments = text === undefined ? [] : parseColumns(text);
  const stray = assignments.find(([role]) => !roles.includes(role));
  if (stray)
    throw new InputError(`--columns: a table of ${kind} has no ${stray[0]}. Its roles are ${roles.join(', ')}`);
  return assignments;
}

/** The entries of `--columns` that are for these roles, where it serves two kinds of table. */
export function columnsFor(roles: string[], text?: string): string | undefined {
  const own = text === undefined ? [] : parseColumns(text).filter(([role]) => roles.includes(role));
  return own.map((entry) => entry.join('=')).join() || undefined;
}

/** The column of each role that the user named and `header` has. */
export function assignedColumns(header: Header, assignments: Assignment[]): Record<string, number | undefined> {
  const present = assignments.filter(([, column]) => header.isNamed(column));
  return Object.fromEntries(present.toReversed().map(([role, column]) => [role, header.named('--columns', column)]));
}
