// Overture's segments as lines with OpenStreetMap's tags. Each is cut at its connectors, and wherever a rule starts or ends.

import { partitionPoint } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { joinParts, lengthsAlong, type Position, partOfLine } from '../../map/lines.js';
import { linesIn } from '../geometry.js';
import type { Feature, Layer } from '../layers/layer.js';
import { LayerTable } from '../layers/layer-table.js';
import { geometryColumn, linesOfText } from '../network/geometry-column.js';
import { edgeLayout } from '../network/layout.js';
import type { MapOptions } from '../options.js';
import { PROFILES, type Profile } from '../osm/profile.js';
import { isNull } from '../table/blanks.js';
import { type Header, nameKey } from '../table/header.js';
import type { Table } from '../table/table.js';
import { bindsTraveller, RULE_LISTS, type Segment, tagsAt } from './rules.js';
import { type Transition, Transitions } from './transitions.js';

interface Connector {
  connector_id: string;
  at: number;
}

/** Overture measures shares on the ellipsoid. A cut within this share of a vertex is at that vertex. */
const NEAR_VERTEX = 0.003;

export class Segments {
  readonly transitions = new Transitions();
  /** Without connectors, lines join at their vertices. */
  readonly ends: Pick<MapOptions, 'from' | 'to'>;
  private readonly columns = new Map<string, number>();
  /** The user's own costs, which a segment's pieces share. */
  private readonly measures: { name: string; read(fields: string[]): number }[];

  constructor(
    private readonly table: Table,
    private readonly header: Header,
    private readonly options: MapOptions,
    private readonly profile?: Profile,
  ) {
    const hasEnds = header.has(['connectors']) || options.from !== undefined;
    this.ends = hasEnds ? { from: 'from_connector', to: 'to_connector' } : {};
    this.measures = [options.cost ?? [], options.sum ?? []]
      .flat()
      .filter((name) => header.isNamed(name))
      .map((name) => {
        const column = header.named('--cost', name);
        const numbers = table.numbers(name, column);
        return { name, read: (fields) => numbers.read(fields[column]) };
      });
  }

  async asTable(): Promise<Table> {
    const { table, options, measures, ends } = this;
    const measured = measures.map(({ name }) => name);
    const names = ['id', 'name', 'highway', 'oneway', 'tags', ...Object.values(ends), ...measured];
    const layer: Layer = { names, unit: 'row', hasGeometry: true, crs: table.crs, batches: this.batches() };
    const request = { wanted: 'lines', layout: edgeLayout(options), options } as const;
    return LayerTable.open(table.path, 'table of segments', request, async () => layer);
  }

  private async *batches(): AsyncGenerator<Feature[]> {
    const { table, header, options } = this;
    const geometry =
      table instanceof LayerTable && table.layer.hasGeometry ? -1 : geometryColumn(table, header, options.geometry);
    const [features, rails]: Feature[][] = [[], []];
    let [hasOthers, railCount] = [false, 0];
    const onRow = (fields: string[]): void => {
      const lines = geometry < 0 ? linesIn((table as LayerTable).geometry) : linesOfText(fields[geometry]);
      if (lines.length === 0) return;
      const isRail = this.text(fields, 'subtype') === 'rail';
      hasOthers ||= !isRail;
      railCount += Number(isRail);
      if (!(isRail && hasOthers)) this.addPieces(fields, joinParts(lines), isRail ? rails : features);
    };
    for await (const _ of table.scan(onRow)) yield features.splice(0);
    // A level crossing joins a railway to a road, but no traveller uses both.
    if (!hasOthers) yield rails;
    else if (railCount > 0) options.onNote?.(`${table.path}: skipped ${railCount} segment(s) of railway`);
  }

  private addPieces(fields: string[], line: Position[], pieces: Feature[]): void {
    const { profile, options } = this;
    const segment = Object.fromEntries([
      ...RULE_LISTS.map((name) => [name, this.json(fields, name) ?? []]),
      ...['subtype', 'class', 'subclass'].map((name) => [name, this.text(fields, name)]),
    ]) as Segment;
    const id = this.text(fields, 'id');
    const name = this.json<{ primary?: string }>(fields, 'names')?.primary ?? this.text(fields, 'names.primary');
    const connectors = options.from
      ? [options.from, options.to ?? ''].map((end, at) => ({ connector_id: this.text(fields, end), at }))
      : (this.json<Connector[]>(fields, 'connectors') ?? []);
    if (!connectors.every(({ at }) => at >= 0 && at <= 1))
      throw new InputError('a connector has no "at". Use a release of Overture from August 2024 on');
    const transitions = (this.json<Transition[]>(fields, 'prohibited_transitions') ?? []).filter(
      ({ when }) => profile?.turn_restrictions && bindsTraveller(when, profile),
    );

    const flat = line.flatMap((vertex) => vertex.slice(0, 2) as number[]);
    const spherical = (this.table.crs?.kind ?? 'geographic') === 'geographic';
    const cuts = cutsOf(connectors, segment, lengthsAlong(flat, spherical));
    const nameOf = ({ at, connector }: Cut, [x, y]: number[]): string =>
      connector ?? (at === 0 || at === 1 ? `(${x} ${y})` : `${id || `(${x} ${y})`}@${at.toFixed(9)}`);
    for (let i = 1; i < cuts.length; i++) {
      const [start, end] = [cuts[i - 1].at, cuts[i].at];
      const part = partOfLine(flat, start, end, spherical);
      const coordinates = Array.from({ length: part.length / 2 }, (_, k) => part.slice(2 * k, 2 * k + 2));
      const [from, to] = [nameOf(cuts[i - 1], part), nameOf(cuts[i], part.slice(-2))];
      const tags = tagsAt(segment, (start + end) / 2, profile, PROFILES.car);
      const properties = {
        ...Object.fromEntries(this.measures.map(({ name, read }) => [name, read(fields) * (end - start)])),
        ...{ id, name, highway: tags.highway, oneway: tags.oneway, tags, from_connector: from, to_connector: to },
      };
      pieces.push({ properties, geometry: { type: 'LineString', coordinates }, line: this.table.line });
      if (profile && segment.subtype !== 'rail') this.transitions.addEdge(id, from, to, transitions);
    }
  }

  private text(fields: string[], name: string): string {
    if (!this.columns.has(name)) this.columns.set(name, this.header.matchesWhole([nameKey(name)])[0] ?? -1);
    const text = fields[this.columns.get(name) as number] ?? '';
    return isNull(text) ? '' : text;
  }

  private json<T>(fields: string[], name: string): T | undefined {
    try {
      return JSON.parse(this.text(fields, name) || 'null') ?? undefined;
    } catch {
      throw new InputError(
        `${name} is not JSON. Give the segments as GeoParquet or GeoJSON, as Overture publishes them`,
      );
    }
  }
}

interface Cut {
  at: number;
  connector?: string;
}

/** In order along the line, whose length up to each vertex is `upTo`. */
function cutsOf(connectors: Connector[], segment: Segment, upTo: number[]): Cut[] {
  const shares = upTo.map((length) => length / upTo[upTo.length - 1] || 0);
  const atVertex = (at: number): number => {
    const before = partitionPoint(1, shares.length, (i) => shares[i] <= at) - 1;
    const nearest = at - shares[before] > shares[before + 1] - at ? shares[before + 1] : shares[before];
    return at === 1 || Math.abs(nearest - at) > NEAR_VERTEX ? at : nearest;
  };
  const cuts: Cut[] = connectors.map(({ at, connector_id }) => ({ at: atVertex(at), connector: connector_id }));
  const taken = new Set(cuts.map(({ at }) => at));
  for (const bound of [0, 1, ...RULE_LISTS.flatMap((name) => segment[name].flatMap(({ between }) => between ?? []))]) {
    const at = atVertex(Math.min(1, Math.max(0, bound)));
    if (taken.size < taken.add(at).size) cuts.push({ at });
  }
  return cuts.sort((a, b) => a.at - b.at);
}
