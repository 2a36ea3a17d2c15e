// What the text of a definition says of itself, in WKT 1, WKT 2, PROJJSON or a PROJ string.

/** The outline of a definition's horizontal part. Heights, as in a compound system, are left out. */
export interface Outline {
  kind: 'geographic' | 'projected' | 'local';
  name: string;
  epsg?: number;
  definition: string;
  /** The geographic system that it is or rests on. */
  base: { name: string; datum: string; epsg?: number };
  /** What its unit is in metres, or in radians if it is geographic. */
  unit?: number;
  /** Whether its longitudes count from Greenwich. */
  isFromGreenwich: boolean;
}

const KINDS: [Outline['kind'], wkt: string, json: string][] = [
  ['projected', 'PROJCS|PROJCRS|PROJECTEDCRS', 'ProjectedCRS'],
  ['geographic', 'GEOGCS|GEOGCRS|GEODCRS|GEOGRAPHICCRS|GEODETICCRS', 'GeographicCRS'],
  ['local', 'LOCAL_CS|ENGCRS|ENGINEERINGCRS', 'EngineeringCRS'],
];

/** Undefined if the text is no definition. */
export function outlineOf(text: string): Outline | undefined {
  if (text[0] === '+') return outlineOfProjString(text);
  if (text[0] !== '{') return outlineOfWkt(text);
  try {
    return outlineOfJson(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function outlineOfWkt(text: string): Outline | undefined {
  const own = elementIn(text, KINDS.map(([, wkt]) => wkt).join('|'));
  const [kind] = KINDS.find(([, wkt]) => new RegExp(`^(?:${wkt})\\b`, 'i').test(own ?? '')) ?? [];
  if (!own || !kind) return undefined;
  const base = elementIn(own, `${KINDS[1][1]}|BASEGEOGCRS|BASEGEODCRS`) ?? '';
  const nameOf = (element = ''): string => /"([^"]*)"/.exec(element)?.[1] ?? '';
  const numberOf = (element = ''): number => Number(/"\s*,\s*([^,\]]+)/.exec(element)?.[1]);
  const codeOf = (element: string): number | undefined =>
    Number(
      /(?:AUTHORITY|ID)\s*\[\s*"EPSG"\s*,\s*"?(\d+)"?\s*\]\s*(?:,\s*REMARK\[[^\]]*\]\s*)?\]$/i.exec(element)?.[1],
    ) || undefined;
  // The unit of the axes comes after those of the ellipsoid and the parameters.
  const units = own.match(kind === 'geographic' ? /\b(?:ANGLE)?UNIT\s*\[[^\]]*/gi : /\b(?:LENGTH)?UNIT\s*\[[^\]]*/gi);
  return {
    kind,
    name: nameOf(own),
    epsg: codeOf(own),
    // A bound system gives its shift of datum beside its source.
    definition: elementIn(text, 'BOUNDCRS')?.includes(own) ? (elementIn(text, 'BOUNDCRS') as string) : own,
    base: { name: nameOf(base), datum: nameOf(elementIn(base, 'DATUM|ENSEMBLE')), epsg: codeOf(base) },
    unit: numberOf(units?.at(-1)) || undefined,
    isFromGreenwich: !numberOf(elementIn(base, 'PRIMEM')),
  };
}

/** The first element with one of these keywords, up to its closing bracket. */
function elementIn(wkt: string, keywords: string): string | undefined {
  const start = wkt.search(new RegExp(`\\b(?:${keywords})\\s*\\[`, 'i'));
  if (start < 0) return undefined;
  let depth = 0;
  for (const { 0: mark, index } of wkt.slice(start).matchAll(/"[^"]*"|[[\]]/g)) {
    depth += Number(mark === '[') - Number(mark === ']');
    if (mark === ']' && depth === 0) return wkt.slice(start, start + index + 1);
  }
  return undefined;
}

interface ProjJson {
  type: string;
  name: string;
  id?: { authority: string; code: number | string };
  components?: ProjJson[];
  source_crs?: ProjJson;
  base_crs?: ProjJson;
  datum?: { name: string; prime_meridian?: { longitude: unknown } };
  datum_ensemble?: { name: string };
  coordinate_system?: { axis: { unit?: string | { conversion_factor: number } }[] };
}

function outlineOfJson(json: ProjJson): Outline | undefined {
  const definition = JSON.stringify(json);
  if (json.components) return outlineOfJson(json.components[0]);
  if (json.source_crs) {
    const source = outlineOfJson(json.source_crs);
    return source && { ...source, definition };
  }
  const [kind] = KINDS.find(([, , type]) => json.type === type) ?? [];
  const base = json.base_crs ?? json;
  const codeOf = ({ id }: ProjJson): number | undefined => (id?.authority === 'EPSG' ? Number(id.code) : undefined);
  const unit = json.coordinate_system?.axis[0].unit;
  return (
    kind && {
      kind,
      name: json.name,
      epsg: codeOf(json),
      definition,
      base: { name: base.name, datum: (base.datum ?? base.datum_ensemble)?.name ?? '', epsg: codeOf(base) },
      unit: typeof unit === 'object' ? unit.conversion_factor : unit === 'metre' ? 1 : undefined,
      isFromGreenwich: !base.datum?.prime_meridian?.longitude,
    }
  );
}

function outlineOfProjString(definition: string): Outline | undefined {
  const [projection, datum = ''] = ['proj', 'datum'].map((key) => new RegExp(`\\+${key}=(\\S+)`).exec(definition)?.[1]);
  if (!projection) return undefined;
  return {
    kind: /^(?:longlat|latlong|lonlat|latlon)$/.test(projection) ? 'geographic' : 'projected',
    name: `+proj=${projection}`,
    definition,
    base: { name: '', datum, epsg: Number(/^EPSG_(\d+)$/.exec(datum)?.[1]) || undefined },
    isFromGreenwich: !definition.includes('+pm='),
  };
}
