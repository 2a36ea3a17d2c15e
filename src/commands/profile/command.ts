import { GRAPH_OPTIONS } from '../../formats/options.js';
import { report } from '../../pipeline/options.js';
import type { Command } from '../command.js';

export const profileCommand: Command<{ name?: string }> = {
  usage: 'profile [name]',
  description: 'Print a profile for OpenStreetMap data, to copy and change',
  positionals: { name: 'car (default), bike, foot, any, or a YAML file that extends one' },
  printsText: () => true,
  groups: { Report: { output: report } },
  examples: [['profile car -o lorry.yaml', 'Change its height and weight, and give --profile lorry.yaml']],
  async perform({ name = 'car' }) {
    GRAPH_OPTIONS.profile.check('the profile', name);
    const { printProfile, readProfile } = await import('../../formats/osm/read-profile.js');
    const profile = await readProfile(name);
    return { summary: profile, text: [(await printProfile(profile)).trimEnd()] };
  },
};
