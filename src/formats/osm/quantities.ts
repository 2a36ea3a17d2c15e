// Values with units, as the OpenStreetMap wiki's "Map features/Units" has them. Each gives NaN for any other text.

const MPH = 1.609344;
const NUMBER = String.raw`(\d+(?:[.,]\d+)?)`;
const QUANTITY = new RegExp(String.raw`^${NUMBER}\s*([a-z/]*)$`);
const FEET_AND_INCHES = new RegExp(String.raw`^${NUMBER}\s*(?:'|′|ft)\s*(?:${NUMBER}\s*(?:"|″|''|in)?)?$`);

const KM_PER_HOUR = units({ '': 1, 'km/h': 1, kmh: 1, kph: 1, mph: MPH, knots: 1.852 });
const METRES = units({ '': 1, m: 1, metres: 1, meters: 1, cm: 0.01, ft: 0.3048, feet: 0.3048 });
const TONNES = units({
  '': 1,
  t: 1,
  tonnes: 1,
  tons: 1,
  kg: 0.001,
  st: 0.907_184_74,
  lt: 1.016_046_9,
  lbs: 0.000_453_592_37,
  cwt: 0.050_802_3,
});

/** The legal limit for a car in each kind of zone, and the countries in which it is another. */
const ZONES = units({
  urban: 50,
  rural: 90,
  trunk: 110,
  expressway: 120,
  motorway: 130,
  living_street: 20,
  pedestrian_zone: 10,
  bicycle_road: 30,
  cyclestreet: 30,
  school: 30,
  nsl_single: 60 * MPH,
  nsl_dual: 70 * MPH,
  nsl_restricted: 30 * MPH,
  ...countries('urban', { 30: 'be-bru', 40: 'ph', 60: 'by ru za uz' }),
  ...countries('rural', { 70: 'be-bru be-vlg se', 80: 'ca-on ch dk fi fr nl no ph', 100: 'at de za' }),
  ...countries('trunk', { 90: 'es', 100: 'at ch nl ro' }),
  ...countries('motorway', {
    100: 'ph',
    110: 'by no ru se',
    112.654: 'gb uk',
    120: 'be ch es fi pt',
    140: 'bg pl',
    Infinity: 'de',
  }),
  ...countries('living_street', { 7: 'at de', 15: 'dk nl' }),
});

function units(table: Record<string, number>): Map<string, number> {
  return new Map(Object.entries(table));
}

function countries(zone: string, limits: Record<string, string>): Record<string, number> {
  return Object.fromEntries(
    Object.entries(limits).flatMap(([limit, codes]) =>
      codes.split(' ').map((code) => [`${code}:${zone}`, Number(limit)]),
    ),
  );
}

function quantity(text: string, known: Map<string, number>): number {
  const [, amount = '', unit] = QUANTITY.exec(text) ?? [];
  return Number(amount.replace(',', '.')) * (known.get(unit) ?? NaN) || NaN;
}

/** In km/h. Infinity if there is no limit, and of several the lowest. */
export function speedLimitOf(text: string): number {
  if (/[;|]/.test(text)) {
    const limits = text
      .split(/\s*[;|]\s*/, 16)
      .map(speedLimitOf)
      .filter((limit) => limit > 0);
    return limits.length > 0 ? Math.min(...limits) : NaN;
  }
  if (text === 'none') return Infinity;
  return text === 'walk' ? 7 : quantity(text, KM_PER_HOUR) || zoneLimitOf(text);
}

/** The speed limit of a zone such as `de:urban` or `de:zone30`. */
export function zoneLimitOf(text: string): number {
  const [, country, zone = ''] = /^([a-z]{2}(?:-[a-z]+)?):(.+)$/.exec(text) ?? [];
  const [, limit] = /^(?:zone:?)?(\d+)$/.exec(zone) ?? [];
  if (limit) return Number(limit) * (/^(?:gb|uk|us)/.test(country) ? MPH : 1) || NaN;
  return country ? (ZONES.get(text) ?? ZONES.get(zone) ?? NaN) : NaN;
}

export function metresOf(text: string): number {
  const [, feet, inches = '0'] = FEET_AND_INCHES.exec(text) ?? [];
  if (!feet) return quantity(text, METRES);
  return 0.3048 * (Number(feet.replace(',', '.')) + Number(inches.replace(',', '.')) / 12);
}

export function tonnesOf(text: string): number {
  return quantity(text.replace(/^(\d+),(\d{3})(?= ?(?:kg|lbs))/, '$1$2'), TONNES);
}

const SECONDS = units({ d: 86_400, h: 3600, m: 60, s: 1 });

/** Reads `mm`, `hh:mm`, `hh:mm:ss`, ISO 8601's `PT1H30M`, or words such as `20 min` and `1h30`. */
export function secondsOf(text: string): number {
  const inWords =
    /^(?:\d+(?:[.,]\d+)?\s*(?:(?:days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)\.?\s*|$)){1,4}$/.test(text);
  const parts = inWords ? [...text.matchAll(/([\d.,]*\d)\s*([a-z]?)/g)] : [];
  // A bare number is minutes.
  const amounts = parts.map(([, amount, unit]) => Number(amount.replace(',', '.')) * (SECONDS.get(unit) ?? 60));
  if (inWords) return amounts.reduce((sum, amount) => sum + amount) || NaN;
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] =
    /^()(\d+):(\d\d?)(?::(\d\d))?$/.exec(text) ?? /^p(?:(\d+)d)?t?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/.exec(text) ?? [];
  return ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds) || NaN;
}
