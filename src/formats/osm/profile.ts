// A profile is data. `way-rules.ts` and its neighbours read OpenStreetMap's tags by it.
import type { ProfileName } from './profile-names.js';

/** `local` is for the start or the end of a route only, and `dismount` at walking pace. */
export const PERMISSIONS = ['open', 'dismount', 'local', 'closed'] as const;
export type Permission = (typeof PERMISSIONS)[number];

export interface Profile {
  /** The built-in profile that it is or extends. */
  base: ProfileName;
  modes: string[];
  uses: string[];
  speeds: Record<string, number>;
  top_speed: number;
  speed_factor: number;
  dismount_speed: number;
  off_street_speed: number;
  limit_share: number;
  limit_gain: number;
  speed_caps: Record<string, number>;
  implied: Record<string, Permission>;
  access: Record<string, Permission>;
  barriers: Record<string, Permission>;
  height: number;
  width: number;
  length: number;
  weight: number;
  turn_restrictions: boolean;
  u_turns_anywhere: boolean;
  turn_seconds: Record<'left' | 'right' | 'back' | 'signal', number>;
  no_snapping: string[];
}

export type Setting = Exclude<keyof Profile, 'base'>;

export const PROFILE_HELP: Record<Setting, string> = {
  modes: "The traveller's access keys, the most specific first. With none, no access tag is read",
  uses: "The words in GMNS's allowed_uses that admit it",
  speeds:
    'km/h by highway tag, or for a ferry, a pier or a platform, where no limit is tagged. A way that has no speed here, or 0, is left out',
  top_speed: 'km/h',
  speed_factor: "Multiplies every speed but a ferry's, last of all",
  dismount_speed: 'km/h where a rider must walk',
  off_street_speed: 'km/h along the straight way between a point and its street. 0 leaves that way out of a route',
  limit_share: 'The share of a tagged speed limit that is driven on average',
  limit_gain: 'A limit raises the speed to at most this many times that in speeds',
  speed_caps:
    'The most km/h on a way with this tag, whose value may be *. 0 closes the way, whatever its access tags say',
  implied:
    'What a tag implies unless an access tag for one of the modes says otherwise: open, local, dismount or closed',
  access: 'What each value of an access tag means',
  barriers: 'What each barrier means unless it has an access tag',
  height: 'Metres',
  width: 'Metres',
  length: 'Metres',
  weight: 'Tonnes. Above 3.5, hgv is put before the modes of a car',
  turn_restrictions: 'Whether turn restrictions bind it',
  u_turns_anywhere: 'Otherwise it turns round only at dead ends, turning circles and mini-roundabouts',
  turn_seconds: 'For a right angle to the left and to the right, for turning round, and at a signal',
  no_snapping: 'A point joins a way with one of these tags only if no other is near',
};

function each<T>(keys: string, value: T, prefix = ''): Record<string, T> {
  return Object.fromEntries(keys.split(' ').map((key) => [prefix + key, value]));
}

const ACCESS = {
  ...each<Permission>('yes designated official permissive public discouraged optional_sidepath', 'open'),
  ...each<Permission>('no agricultural forestry emergency military psv bus use_sidepath restricted dismount', 'closed'),
  ...each<Permission>('destination private customers delivery permit other', 'local'),
};
const GATES =
  'no gate lift_gate swing_gate sliding_gate toll_booth border_control cattle_grid entrance arch sally_port height_restrictor bump_gate';
const WALLS = 'wall fence hedge ditch retaining_wall city_wall debris';
const MOTORWAYS = ['highway=motorway', 'highway=motorway_link'];
const NO_SNAPPING = [
  ...MOTORWAYS,
  'motorroad=yes',
  'tunnel=yes',
  'tunnel=avalanche_protector',
  'route=ferry',
  'route=shuttle_train',
];
const ROADS =
  'motorway motorway_link trunk trunk_link primary primary_link secondary secondary_link tertiary tertiary_link unclassified residential road';
const NO_SIZE = { height: 0, width: 0, length: 0, weight: 0 };

const car: Profile = {
  base: 'car',
  modes: ['motorcar', 'motor_vehicle', 'vehicle'],
  uses: ['auto', 'car', 'drive', 'sov', 'motorized'],
  speeds: {
    motorway: 100,
    motorway_link: 50,
    trunk: 80,
    trunk_link: 45,
    primary: 60,
    primary_link: 35,
    secondary: 55,
    secondary_link: 30,
    tertiary: 45,
    tertiary_link: 25,
    unclassified: 35,
    residential: 25,
    road: 25,
    service: 18,
    track: 15,
    living_street: 10,
    ...each('pedestrian busway footway cycleway path bridleway pier', 8),
    ferry: 10,
  },
  top_speed: 130,
  speed_factor: 1,
  dismount_speed: 4,
  off_street_speed: 0,
  limit_share: 0.85,
  limit_gain: 2,
  speed_caps: {
    ...each('compacted fine_gravel paving_stones', 50, 'surface='),
    ...each('unpaved gravel sett', 35, 'surface='),
    ...each('cobblestone unhewn_cobblestone pebblestone ground dirt earth', 25, 'surface='),
    ...each('grass sand mud', 12, 'surface='),
    'tracktype=grade3': 20,
    ...each('grade4 grade5', 10, 'tracktype='),
    'smoothness=bad': 40,
    'smoothness=very_bad': 20,
    ...each('horrible very_horrible', 8, 'smoothness='),
    'smoothness=impassable': 0,
    'impassable=yes': 0,
    'junction=roundabout': 30,
  },
  implied: {
    ...each<Permission>('pedestrian busway footway cycleway path bridleway', 'closed', 'highway='),
    'area=yes': 'closed',
    'service=emergency_access': 'closed',
    'highway=track': 'local',
    ...each<Permission>('driveway parking_aisle drive-through', 'local', 'service='),
  },
  access: ACCESS,
  barriers: { ...each<Permission>(`${GATES} kerb`, 'open'), other: 'closed' },
  height: 1.8,
  width: 1.8,
  length: 4.5,
  weight: 2,
  turn_restrictions: true,
  u_turns_anywhere: false,
  turn_seconds: { left: 5, right: 5, back: 20, signal: 5 },
  no_snapping: NO_SNAPPING,
};

const bike: Profile = {
  base: 'bike',
  modes: ['bicycle', 'vehicle'],
  uses: ['bike', 'bicycle', 'cycle'],
  speeds: {
    ...each(`${ROADS} cycleway busway`, 17),
    ...each('service living_street', 14),
    ...each('track path', 13),
    ...each('pedestrian footway bridleway pier', 8),
    steps: 2,
    ferry: 10,
  },
  top_speed: 25,
  speed_factor: 1,
  dismount_speed: 4,
  off_street_speed: 5,
  limit_share: 1,
  limit_gain: 1,
  speed_caps: {
    ...each('compacted fine_gravel paving_stones', 14, 'surface='),
    ...each('unpaved gravel sett cobblestone', 10, 'surface='),
    ...each('unhewn_cobblestone pebblestone ground dirt earth grass', 8, 'surface='),
    ...each('sand mud', 4, 'surface='),
    'tracktype=grade3': 11,
    ...each('grade4 grade5', 8, 'tracktype='),
    'smoothness=bad': 11,
    'smoothness=very_bad': 8,
    ...each('horrible very_horrible', 4, 'smoothness='),
    'smoothness=impassable': 0,
    'impassable=yes': 0,
  },
  implied: {
    ...each<Permission>('motorway motorway_link pedestrian busway footway bridleway steps', 'closed', 'highway='),
    'motorroad=yes': 'closed',
    ...each<Permission>(
      'mountain_hiking demanding_mountain_hiking alpine_hiking demanding_alpine_hiking difficult_alpine_hiking',
      'closed',
      'sac_scale=',
    ),
  },
  access: { ...ACCESS, dismount: 'dismount' },
  barriers: {
    ...each<Permission>(`${WALLS} stile turnstile full-height_turnstile kissing_gate`, 'closed'),
    other: 'open',
  },
  ...NO_SIZE,
  turn_restrictions: true,
  u_turns_anywhere: true,
  turn_seconds: { left: 2, right: 2, back: 8, signal: 5 },
  no_snapping: NO_SNAPPING,
};

const foot: Profile = {
  base: 'foot',
  modes: ['foot'],
  uses: ['walk', 'foot', 'pedestrian', 'ped'],
  speeds: {
    ...each(
      `${ROADS} service living_street track path pedestrian footway cycleway bridleway busway corridor platform pier`,
      5,
    ),
    ...each('steps elevator', 3),
    ferry: 10,
  },
  top_speed: 5,
  speed_factor: 1,
  dismount_speed: 4,
  off_street_speed: 5,
  limit_share: 1,
  limit_gain: 1,
  speed_caps: {
    ...each('sand mud', 3, 'surface='),
    'sac_scale=mountain_hiking': 4,
    'sac_scale=demanding_mountain_hiking': 3,
    'impassable=yes': 0,
  },
  implied: {
    ...each<Permission>('motorway motorway_link busway', 'closed', 'highway='),
    'motorroad=yes': 'closed',
    ...each<Permission>('alpine_hiking demanding_alpine_hiking difficult_alpine_hiking', 'closed', 'sac_scale='),
  },
  access: ACCESS,
  barriers: { ...each<Permission>(WALLS, 'closed'), other: 'open' },
  ...NO_SIZE,
  turn_restrictions: false,
  u_turns_anywhere: true,
  turn_seconds: { left: 0, right: 0, back: 0, signal: 0 },
  no_snapping: NO_SNAPPING,
};

/** Every way, by its one-way tags alone. */
const any: Profile = {
  ...foot,
  base: 'any',
  modes: [],
  uses: [],
  speeds: { ...car.speeds, other: 5 },
  top_speed: car.top_speed,
  off_street_speed: 0,
  limit_share: car.limit_share,
  limit_gain: car.limit_gain,
  speed_caps: {},
  implied: {},
  barriers: { other: 'open' },
  no_snapping: [],
};

export const PROFILES: Record<ProfileName, Profile> = { car, bike, foot, any };
