// Which of the streets that a baseline's routes used are no longer open on tonight's map.

import { quote } from '../../base/errors.js';
import { figure } from '../../base/wording.js';
import { openReportReader } from '../../formats/reports/reader.js';
import type { RouteMap } from '../../map/map.js';
import { streetName } from '../../map/roads/edge-table.js';
import { RowsByName, wayOf } from '../../map/roads/row-finder.js';
import { spaceOf } from '../../map/spaces.js';

const NAMED = 5;

interface Use {
  trips: number;
  wasTwoWay: boolean;
}

/**
 * A sentence on each lost street, the busiest first. The `old` report must be of loads or have `edges`, and the map's
 * edges must have ids.
 */
export async function lostStreets(map: RouteMap, old: string): Promise<string[]> {
  const { edges: table, isExtract } = spaceOf(map);
  if (!table?.ids || !table.edge) return [];
  const { edge, cost } = table;
  // An extract's edges are numbered along their way, and those numbers shift when a junction comes or goes.
  const [kind, streetOf] = isExtract ? ['way', wayOf] : ['edge', (id: string): string => id];
  const streets = new RowsByName(table, streetOf);
  return [...(await usesIn(old, streetOf))]
    .flatMap(([name, { trips, wasTwoWay }]) => {
      const rows = streets.rowsOf(name);
      const directions = new Set(rows.filter((row) => cost[row] < Infinity).map((row) => edge[row] & 1)).size;
      const fate = directions === 0 ? 'gone or closed' : directions === 1 && wasTwoWay ? 'one-way' : undefined;
      if (!fate) return [];
      const street = rows.length > 0 ? streetName(table, rows[0]) : undefined;
      const named = street ? `${quote(name)} (${quote(street)})` : quote(name);
      return [{ trips, text: `the ${kind} ${named}, which carried ${figure(trips)} trip(s), is now ${fate}` }];
    })
    .sort((a, b) => b.trips - a.trips)
    .slice(0, NAMED)
    .map(({ text }) => `Since the baseline: ${text}`);
}

async function usesIn(report: string, streetOf: (id: string) => string): Promise<Map<string, Use>> {
  const uses = new Map<string, Use>();
  const useOf = (name: string): Use =>
    uses.get(name) ?? (uses.set(name, { trips: 0, wasTwoWay: false }).get(name) as Use);
  const reader = await openReportReader(report, {});
  try {
    const column = reader.details.indexOf('edges');
    if (reader.kind !== 'loads' && column < 0) return uses;
    const loads = new Map<string, number>();
    for await (const rows of reader.batches) {
      for (const { key, cost, details } of rows) {
        if (reader.kind === 'loads') loads.set(key, cost);
        else
          for (const name of new Set<string>(JSON.parse(String(details?.[column] || '[]')).map(streetOf)))
            useOf(name).trips++;
      }
    }
    for (const [key, load] of loads) {
      const [id, from, to] = key.split('\0');
      const back = from === to ? undefined : loads.get([id, to, from].join('\0'));
      const use = useOf(streetOf(id));
      use.trips = Math.max(use.trips, load + (back ?? 0));
      use.wasTwoWay ||= back !== undefined;
    }
    return uses;
  } finally {
    reader.close();
  }
}
