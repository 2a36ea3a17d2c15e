import { counted } from '../../base/wording.js';
import type { Command } from '../command.js';
import { SERVE_GROUPS } from './options.js';
import type { ServeOptions } from './serve.js';

export const workerCommand: Command<ServeOptions> = {
  usage: 'worker',
  description: "Lend this machine's cores to runs that are started with --redis",
  positionals: {},
  endsItself: true,
  groups: SERVE_GROUPS,
  examples: [['worker --redis redis://queue.example:6379', 'Serve until SIGTERM, which lets it finish its chunks']],

  async perform(options) {
    const summary = await (await import('./serve.js')).serve(options);
    return { summary, lines: [`answered ${counted(summary.chunks, 'chunk')}`] };
  },
};
