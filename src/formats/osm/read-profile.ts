import { InputError, inRange, oneOf, quote } from '../../base/errors.js';
import { isRecord } from '../json.js';
import { checkLimit } from '../limits.js';
import { plainNumber } from '../table/numbers.js';
import { truthOf } from '../truth.js';
import { readSettings } from '../yaml.js';
import { PERMISSIONS, PROFILE_HELP, PROFILES, type Profile, type Setting } from './profile.js';
import { isProfilePath, PROFILE_NAMES, type ProfileName } from './profile-names.js';

/** The values of `highway` that a route could follow. */
const HIGHWAYS = [
  ...new Set(Object.values(PROFILES).flatMap(({ speeds }) => Object.keys(speeds))),
  ...'bus_guideway raceway escape via_ferrata ladder construction rest_area services emergency_bay'.split(' '),
];
const HEAVY_TONNES = 3.5;
const LEAST: Partial<Record<Setting, number>> = {
  top_speed: 0.1,
  speed_factor: 0.01,
  dismount_speed: 0.1,
  limit_share: 0.01,
  limit_gain: 1,
};

/** A built-in profile, or a YAML file that extends one. */
export async function readProfile(name: string): Promise<Profile> {
  if (!isProfilePath(name)) return PROFILES[name as ProfileName];
  return readSettings(name, 1, (given) => {
    if (!isRecord(given))
      throw new InputError('expected keys such as "extends: car". `pathmill profile car` prints all of them');
    const settings = Object.entries(given).map(
      ([key, value]) => [key.toLowerCase().replace(/[- ]/g, '_'), value] as const,
    );
    const base = settings.find(([key]) => key === 'extends')?.[1];
    if (base === undefined) throw new InputError('say which profile it extends, as in "extends: car"');
    const profile = { ...PROFILES[oneOf('extends', String(base).toLowerCase(), PROFILE_NAMES)] };
    for (const [key, value] of settings)
      if (key !== 'extends' && value !== null) Object.assign(profile, { [key]: changed(profile, key, value) });
    if (profile.weight > HEAVY_TONNES && profile.modes[0] === 'motorcar') profile.modes = ['hgv', ...profile.modes];
    return profile;
  });
}

/** A table's entries are added to the base's. Anything else replaces it. */
function changed(profile: Profile, name: string, given: unknown): unknown {
  const key = oneOf('a key', name, Object.keys(PROFILE_HELP) as Setting[]);
  const base = profile[key];
  if (typeof base === 'number') return numberIn(key, given, LEAST[key]);
  if (typeof base === 'boolean') return truthOf(String(given)) ?? oneOf(key, given, ['true', 'false']);
  checkLimit('profileEntries', Object.keys(given as object).length);
  if (Array.isArray(base)) {
    if (!Array.isArray(given)) throw new InputError(`${key} must be a list`);
    return given.map((item) => entryName(key, String(item)));
  }
  if (!isRecord(given)) throw new InputError(`${key} must be a table of names and values`);
  const hasNumbers = ['speeds', 'speed_caps', 'turn_seconds'].includes(key);
  const entries = Object.entries(given).map(([entry, value]) => {
    const what = `${key}: ${entry}`;
    return [
      entryName(key, entry),
      hasNumbers ? numberIn(what, value) : oneOf(what, String(value).toLowerCase(), PERMISSIONS),
    ];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

function entryName(key: Setting, given: string): string {
  const name = given
    .trim()
    .toLowerCase()
    .replace(/\s*=\s*/, '=');
  if (key === 'speeds') return oneOf('a key of speeds', name, HIGHWAYS);
  if (key === 'turn_seconds') return oneOf('a key of turn_seconds', name, Object.keys(PROFILES.car.turn_seconds));
  const isTag = ['speed_caps', 'implied', 'no_snapping'].includes(key);
  if (isTag === name.includes('=')) return name;
  throw new InputError(
    `${key}: ${quote(given)} must be ${isTag ? 'a tag, such as surface=gravel' : 'a plain name, without "="'}`,
  );
}

function numberIn(what: string, given: unknown, least = 0): number {
  const value = plainNumber(String(given));
  if (Number.isNaN(value)) throw new InputError(`${what} must be a number without a unit, not ${quote(String(given))}`);
  return inRange(what, value, least, 1e6);
}

/** As a file that `readProfile` takes. */
export async function printProfile(profile: Profile): Promise<string> {
  const { stringify } = await import('yaml');
  const keys = Object.keys(PROFILE_HELP) as Setting[];
  return [
    `extends: ${profile.base}\n`,
    ...keys.map((key) => `# ${PROFILE_HELP[key]}\n${stringify({ [key]: profile[key] })}`),
  ].join('\n');
}
