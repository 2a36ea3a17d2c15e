// What a node's tags mean to one traveller.

import { BARRIER, GATE, SIGNAL_BACKWARD, SIGNAL_FORWARD, TURNING_PLACE } from '../../map/roads/turns/junctions.js';
import { AccessRules, EITHER, type Tags } from './access.js';
import { hasConditions, SettledTags } from './conditions.js';
import type { Permission, Profile } from './profile.js';

const TURNING_PLACES = ['turning_circle', 'turning_loop', 'mini_roundabout'];

export class NodeRules {
  private readonly access: AccessRules;
  private readonly barriers: Map<string, Permission>;

  constructor(private readonly profile: Profile) {
    this.access = new AccessRules(profile);
    this.barriers = new Map(Object.entries(profile.barriers));
  }

  /** The node's flags of `junctions.ts`, less those that make no difference to this traveller. */
  read(tags: Tags): number {
    const { turn_seconds: seconds, u_turns_anywhere: turnsAnywhere } = this.profile;
    const highway = tags.get('highway') ?? '';
    let kind = !turnsAnywhere && TURNING_PLACES.includes(highway) ? TURNING_PLACE : 0;
    if (highway === 'traffic_signals' && seconds.signal > 0) {
      const direction = tags.get('traffic_signals:direction') ?? tags.get('direction');
      kind |= (direction === 'backward' ? 0 : SIGNAL_FORWARD) | (direction === 'forward' ? 0 : SIGNAL_BACKWARD);
    }
    const permission = this.permissionAt(tags);
    return kind | (permission === 'closed' ? BARRIER : permission === 'local' ? GATE : 0);
  }

  private permissionAt(tags: Tags): Permission {
    if (!hasConditions(tags)) return this.settledAt(tags);
    const [through, local] = [false, true].map((isLocal) =>
      this.settledAt(new SettledTags(tags, this.profile, isLocal)),
    );
    return through === 'closed' && local !== 'closed' ? 'local' : through;
  }

  private settledAt(tags: Tags): Permission {
    const { access, barriers, profile } = this;
    const barrier = tags.get('barrier');
    if (profile.modes.length === 0) return 'open';
    if (access.isTooLarge(tags, EITHER)) return 'closed';
    // On a crossing, `bicycle=no` and its like are about those who cross, and not those on the road.
    const isCrossing =
      tags.get('highway') === 'crossing' || (tags.get('crossing') !== undefined && !tags.get('railway'));
    if (barrier === undefined && isCrossing && !profile.modes.includes('motor_vehicle')) return 'open';
    const own = access.said(tags, access.own[EITHER]);
    if (own) return own;
    // A bollard that sinks, or a chain, lets through those whom its access tag names.
    const general = access.generally(tags, EITHER);
    if (barrier === undefined) return general ?? 'open';
    if (tags.get('locked') === 'yes') return general === 'local' ? general : 'closed';
    const usual = barriers.get(barrier) ?? barriers.get('other') ?? 'open';
    const isFixed =
      barrier !== 'chain' && barrier !== 'yes' && !/^(?:rising|removable|foldable)$/.test(tags.get('bollard') ?? '');
    return usual === 'closed' && isFixed ? usual : (general ?? usual);
  }
}
