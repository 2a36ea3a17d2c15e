// A table of turns: three nodes, and what it costs to pass them in that order.

import { FloatList, IntList } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { findId } from '../../base/ids.js';
import { TextList, textAt } from '../../base/text-column.js';
import type { GraphBuilder } from '../../map/roads/graph-builder.js';
import { TurnTable } from '../../map/roads/turns/turn-table.js';
import { openTable, openTableFile } from '../layers/formats.js';
import type { TableOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { compounds, GOAL_NODE_NAMES, Header, START_NODE_NAMES } from '../table/header.js';
import { plainUnlessKnown } from '../table/node-ids.js';
import { costReader, looksNumeric } from '../table/numbers.js';

const ROLES = {
  from: START_NODE_NAMES,
  via: compounds(['via', 'through', 'at'], ['', 'id', 'node', 'nodeid']),
  to: GOAL_NODE_NAMES,
  cost: ['cost', 'penalty', 'turncost', 'turnpenalty', 'weight', 'delay'],
};
const BANNED = /^(?:banned|ban|closed|forbidden|prohibited|\+?inf(?:inity)?)$/i;
const LAYOUT: TableLayout = {
  expected: 'the columns from, via, to and cost, where a cost is a number or "banned"',
  isHeader: (header) => Object.values(ROLES).every((names) => header.has(names)),
  isPlainRow: (fields) => fields.length === 4 && (looksNumeric(fields[3]) || BANNED.test(fields[3])),
};

/** Gives the builder the turns in the file. They are matched to edges, and counted in `facts`, when it builds. */
export async function readTurns(
  path: string,
  builder: GraphBuilder,
  options: TableOptions,
  facts: Record<string, string>,
): Promise<void> {
  const table = await openTable(await openTableFile(path, options.encoding), LAYOUT, options);
  const [nodes, costs, lines] = [new TextList(), new FloatList(), new IntList()];
  try {
    const header = table.header ?? new Header(Object.keys(ROLES));
    const columns = table.locating(() =>
      Object.entries(ROLES).map(([role, names]) => header.prefer(`the ${role}`, [role, ...names])),
    );
    const [ends, cost] = [columns.slice(0, 3), columns[3]];
    const idOf = plainUnlessKnown((id) => findId(builder.ids, id) >= 0);
    const costOf = costReader(header.names[cost], table.numbers(header.names[cost], cost));
    await table.forEach((fields) => {
      const blank = columns.find((column) => fields[column] === '');
      if (blank !== undefined) throw new InputError(`${header.names[blank]} is blank`);
      for (const column of ends) nodes.push(idOf(fields[column]));
      if (!BANNED.test(fields[cost]) && !/\d/.test(fields[cost]))
        throw new InputError(`a turn's cost is a number or "banned", not ${quote(fields[cost])}`);
      costs.push(BANNED.test(fields[cost]) ? Infinity : costOf(fields[cost]));
      lines.push(table.line);
    });
  } finally {
    table.close();
  }

  const ids = nodes.take();
  builder.turnRules.push((roads) => {
    const turns = new TurnTable(roads);
    const idle = lines.view().filter((line, i) => {
      table.line = line;
      const [from, via, to] = [0, 1, 2].map((end) => textAt(ids, 3 * i + end));
      return !table.locating(() => turns.add(from, via, to, costs.items[i]));
    });
    // A turn that no edges make is harmless, such as one into a one-way street. A file of only those is for another
    // map.
    if (idle.length > 0 && turns.count === 0)
      throw InputError.at(
        path,
        idle[0],
        "no edges lead through this turn's three nodes in order, nor through any other's",
      );
    if (idle.length > 0)
      options.onNote?.(`${path}: no edges make ${idle.length} of the turns, the first on line ${idle[0]}`);
    facts.turns = `${turns.count} from ${path}`;
    return turns.rules();
  });
}
