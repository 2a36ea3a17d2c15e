import { InputError } from '../../base/errors.js';
import { LayerTable } from '../layers/layer-table.js';
import { ROUTE_COST } from '../layers/route-graph.js';
import type { MapOptions } from '../options.js';
import type { Profile } from '../osm/profile.js';
import { addJunctionRules, addOffStreet, type Signs } from '../osm/traffic.js';
import { Header, WAY_NAMES } from '../table/header.js';
import type { Table } from '../table/table.js';
import { edgeColumns, IN_SECONDS, namesBothEnds, OWN_LENGTH } from './columns.js';
import { directionRule } from './direction.js';
import { geometryColumn } from './geometry-column.js';
import { AccessSurvey, accessIn } from './osm-tags.js';
import { readLines } from './read-lines.js';
import { readRows } from './read-rows.js';
import type { NetworkReading } from './source.js';
import { unusedColumnNotes } from './unused-columns.js';

/** A layer of lines ignores these options if they come from a suite's defaults, which are meant for its tables. */
const FOR_TABLES = ['from', 'to', 'nodes', 'unweighted', 'geometry'];

export async function readNetwork(table: Table, given: MapOptions, prefersVertices = false): Promise<NetworkReading> {
  const { header } = table;
  const isOverture = header?.has(['accessrestrictions']) || header?.hasAll(['connectors', 'subtype']);
  if (!header || !isOverture) return readRecords(table, given, prefersVertices);
  const { Segments } = await import('../overture/segments.js');
  const profile = await profileFor(new Header(['highway']), given);
  const segments = new Segments(table, header, given, profile);
  const signs: Signs = (roads) => ({ restrictions: segments.transitions.restrictionsOn(roads) });
  return readRecords(await segments.asTable(), { ...given, ...segments.ends, lenient: [] }, prefersVertices, signs);
}

async function readRecords(
  table: Table,
  given: MapOptions,
  prefersVertices: boolean,
  signs?: Signs,
): Promise<NetworkReading> {
  const header = table.header ?? new Header(['from', 'to', 'cost'].slice(0, table.sample[0].length));
  const isLayer = table instanceof LayerTable && table.layer.hasGeometry === true;
  const inherited = isLayer ? FOR_TABLES.filter((key) => given.lenient?.includes(key)) : [];
  const options: MapOptions = { ...given, ...Object.fromEntries(inherited.map((key) => [key, undefined])) };
  if (header.names.includes(ROUTE_COST)) {
    Object.assign(options, { from: options.from ?? 'startid', to: options.to ?? 'endid' });
    if (!options.unweighted) options.cost ??= ROUTE_COST;
  }
  const geometry = isLayer ? -1 : table.locating(() => geometryColumn(table, header, options.geometry));
  const areLines = isLayer || (geometry >= 0 && !namesBothEnds(header, options));
  const profile = await profileFor(header, options);
  const hasSpeeds = profile !== undefined && accessIn(header) === 'tags';
  const columns = table.locating(() => edgeColumns(header, options, areLines, hasSpeeds));
  const hasOwnIds = header.has(WAY_NAMES) || (columns.id < 0 && table.key?.isSerial);
  if (columns.id < 0) columns.id = table.key?.column ?? -1;
  const input = { table, header, columns, options, areLines, hasSpeeds };
  const own = table.locating(() => directionRule(input));
  const direction = profile ? (await import('./traveller.js')).forTraveller(own, header, profile, areLines) : own;
  const source = { ...input, direction, access: new AccessSurvey(header), geometry };
  const network = await (areLines ? readLines(source, prefersVertices) : readRows(source));
  if (hasOwnIds) network.builder.hasOwnIds = true;
  const [cost] = columns.measures;
  if (cost.isTime || IN_SECONDS.test(cost.name)) network.builder.costUnit = 'seconds';
  else if (cost.forward === OWN_LENGTH && (network.builder.geographic || cost.isMetres))
    network.builder.costUnit = 'metres';
  if (profile) {
    if (network.builder.rowCount === 0) throw new InputError(`no edge here is for the profile ${options.profile}`);
    network.facts.profile = String(options.profile);
    const quantities = columns.measures.map(({ name, forward, isTime = false, isMetres }) => {
      const metresPerUnit = isMetres ? 1 : forward === OWN_LENGTH ? network.ground?.metresPerUnit : undefined;
      return { name, isTime, metresPerUnit };
    });
    if (hasSpeeds) addJunctionRules(network.builder, profile, quantities, signs);
    if (hasSpeeds) addOffStreet(network.builder, profile, quantities, network.ground);
  }
  for (const note of unusedColumnNotes(source)) options.onNote?.(`${table.path}: ${note}`);
  const { mix } = source.access;
  if (mix && !options.profile)
    options.onNote?.(`${table.path}: ${mix}. Every edge is open to all unless --profile says who travels`);
  return network;
}

/** Undefined where every edge is open to all. */
async function profileFor(header: Header, { profile, lenient }: MapOptions): Promise<Profile | undefined> {
  if (profile === undefined || profile === 'any') return undefined;
  if (accessIn(header)) return (await import('../osm/read-profile.js')).readProfile(profile);
  if (lenient?.includes('profile')) return undefined;
  throw new InputError(
    `--profile needs OpenStreetMap's highway tag or GMNS's allowed_uses, but the columns are ${header.list()}`,
  );
}
