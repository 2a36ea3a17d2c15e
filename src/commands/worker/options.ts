import { list, text } from '../../base/option.js';
import { REDIS_OPTIONS } from '../../pipeline/options.js';

export const SERVE_GROUPS = {
  Worker: {
    redis: { ...REDIS_OPTIONS.redis, help: 'The URL of Redis (default: $PATHMILL_REDIS_URL)' },
    heuristic: list(text('A heuristic module that runs may use. May be repeated')),
  },
};
