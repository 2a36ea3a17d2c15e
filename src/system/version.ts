import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('pathmill/package.json').version;

/** What a manifest says of the software that ran. */
export const VERSIONS = { pathmill: VERSION, node: process.version, platform: `${process.platform} ${process.arch}` };
