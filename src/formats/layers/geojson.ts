// GeoJSON (RFC 7946), as one object or with a feature on each line (RFC 8142).

import { InputError } from '../../base/errors.js';
import { type Crs, WGS84 } from '../../map/crs.js';
import type { Position } from '../../map/lines.js';
import { fitDegrees } from '../../map/sphere.js';
import { readCrs } from '../crs/read-crs.js';
import { pointIn } from '../geometry.js';
import { isRecord, RECORD_SEPARATOR, readJson, valuesByLine } from '../json.js';
import { checkLimit } from '../limits.js';
import { isStandardInput } from '../streams.js';
import { EDGE_ID_NAMES, Header } from '../table/header.js';
import { extensionOf, TextFile } from '../text-file.js';
import { type Feature, inBatches, type Layer, type LayerRequest } from './layer.js';
import { asLines, isRouteGraph } from './route-graph.js';
import { TypeSurvey } from './values.js';

const SEQUENCE_EXTENSIONS = ['geojsonl', 'geojsons', 'geojsonseq', 'ndjson', 'jsonl'];

/** The column that a point's own id becomes. */
const FEATURE_ID = 'feature id';

export function isGeoJson({ path, head }: TextFile): boolean {
  const hasType = /"type"\s*:\s*"(?:Feature(?:Collection)?|(?:Multi)?LineString)"/.test(head);
  return extensionOf(path).startsWith('geojson') || (hasType && /^\s*\{/.test(head.replace(RECORD_SEPARATOR, '')));
}

export async function openGeoJson(file: TextFile, { wanted, options }: LayerRequest): Promise<Layer> {
  const survey = new Survey(wanted === 'lines');
  const isSequence =
    SEQUENCE_EXTENSIONS.includes(extensionOf(file.path)) ||
    file.head[0] === RECORD_SEPARATOR ||
    /^\s*\{.*\}[ \t]*\n\s*\{/.test(file.head);
  const held: unknown[] = [];
  if (!isSequence) {
    const root = (await readJson(file)).value;
    const features = survey.add(wanted === 'lines' && isRouteGraph(root) ? asLines(root) : root);
    return survey.layer(inBatches(features, survey.toFeature));
  }
  // The columns are known only once every feature has been seen, so a file is read twice and a pipe is held.
  const isPipe = Number.isNaN(file.progress) || isStandardInput(file.path);
  let size = 0;
  for await (const objects of valuesByLine(file)) {
    const features = objects.flatMap(({ value }) => survey.add(value));
    if (!isPipe) continue;
    for (const feature of features) held.push(feature);
    for (const { length } of objects) size += length;
    checkLimit('wholeBytes', size);
  }
  if (isPipe) return survey.layer(inBatches(held, survey.toFeature));
  const again = await TextFile.open(file.path, options.encoding);
  async function* batches(): AsyncGenerator<Feature[]> {
    for await (const objects of valuesByLine(again))
      yield objects.flatMap(({ value }) => featuresOf(value)).map(survey.toFeature);
  }
  return { ...survey.layer(batches()), close: () => again.close() };
}

/** What must be known of all the features before the first is read. */
class Survey {
  private readonly names = new Set<string>();
  private crs: Crs | undefined = { ...WGS84, isAssumed: true };
  private readonly types = new TypeSurvey();
  private count = 0;
  private hasIds = false;
  private idName?: string;

  /** With `takesIds`, a feature's own id stands in for a property that holds an edge's id. */
  constructor(private readonly takesIds: boolean) {}

  add(root: unknown): unknown[] {
    const features = featuresOf(root);
    this.crs = crsOfGeoJson(root, this.crs);
    for (const feature of features) {
      const point =
        this.crs?.isAssumed && isRecord(feature) && !this.takesIds ? anyPointOf(feature.geometry) : undefined;
      // Programs often save a projected layer without naming its system.
      if (point && !fitDegrees([point[1], 0, point[0], 0])) this.crs = undefined;
      this.hasIds ||= isRecord(feature) && feature.id !== undefined;
      const properties = propertiesOf(feature);
      for (const name in properties) {
        checkLimit('columns', this.names.add(name).size);
        if (!this.takesIds) this.types.add(name, properties[name]);
      }
    }
    this.count += features.length;
    return features;
  }

  layer(batches: Layer['batches']): Layer {
    const { names, crs, count } = this;
    if (this.takesIds && this.hasIds) {
      const header = new Header([...names]);
      this.idName = header.names[header.ranked(EDGE_ID_NAMES)[0]] ?? 'id';
      names.add(this.idName);
    }
    const key = !this.takesIds && this.hasIds && !names.has('id') ? { name: FEATURE_ID, isSerial: true } : undefined;
    if (key) names.add(key.name);
    this.idName ??= key?.name;
    return {
      names: [...names],
      types: this.types.typesOf([...names]),
      key,
      unit: 'feature',
      hasGeometry: true,
      crs,
      count,
      batches,
    };
  }

  readonly toFeature = (feature: unknown): Feature => {
    const properties = propertiesOf(feature);
    if (!isRecord(feature) || feature.type !== 'Feature') return { properties, geometry: feature };
    if (this.idName !== undefined) properties[this.idName] ??= feature.id;
    return { properties, geometry: feature.geometry };
  };
}

/** The older specification's member `crs` has a name, or the code of the EPSG. Null says that there is no known system. */
export function crsOfGeoJson(root: unknown, usual: Crs | undefined): Crs | undefined {
  const member = isRecord(root) ? root.crs : undefined;
  if (!isRecord(member) || !isRecord(member.properties)) return member === null ? undefined : usual;
  const { name, code, href } = member.properties;
  return readCrs(String(name ?? code ?? href));
}

function anyPointOf(geometry: unknown): Position | undefined {
  let coordinates = isRecord(geometry) && /Polygon$/.test(String(geometry.type)) ? geometry.coordinates : undefined;
  while (Array.isArray(coordinates) && Array.isArray(coordinates[0])) [coordinates] = coordinates;
  return pointIn(coordinates ? { type: 'Point', coordinates } : geometry);
}

function featuresOf(root: unknown): unknown[] {
  if (!isRecord(root)) throw new InputError('expected a GeoJSON object');
  return Array.isArray(root.features) ? root.features : [root];
}

function propertiesOf(feature: unknown): Record<string, unknown> {
  return isRecord(feature) && isRecord(feature.properties) ? feature.properties : {};
}
