// `--index` also keeps a map that was imported from an extract, so that a later run parses nothing.

import { createHash } from 'node:crypto';
import { identityOf } from '../base/option.js';
import { hashFile } from '../formats/hashes.js';
import type { MapHashes } from '../formats/index-file.js';
import { readIndex } from '../formats/index-file.js';
import { companionsOf } from '../formats/maps/finish-graph.js';
import type { LoadedMap } from '../formats/maps/read-map.js';
import { MAP_OPTIONS, type MapOptions } from '../formats/options.js';
import { extensionOf } from '../formats/text-file.js';
import { VERSION } from '../system/version.js';

/** Raise this whenever the same extract and profile would give another graph. */
const IMPORT_VERSION = 4;

/** The part of an index that holds an imported map. */
interface ImportedNetwork {
  /** The hash of all that it was made from. */
  source: string;
  reading: Omit<LoadedMap, 'files' | 'companions'>;
  notes: string[];
}

/** What an index file held, or is to hold, before any preprocessing. */
export interface Imported {
  parts: { network: ImportedNetwork };
  isNew: boolean;
  /** What the file's other parts are for. */
  hashes?: MapHashes;
}

/** The map from the index if that has it, and otherwise by `load`. */
export async function loadOrImport(
  path: string,
  options: MapOptions & { index?: string },
  load: (options: MapOptions) => Promise<LoadedMap>,
): Promise<LoadedMap & { imported?: Imported }> {
  const { index, onNote } = options;
  const mayBeExtract = ['osm', 'pbf', 'xml'].includes(options.format ?? extensionOf(path));
  const source = index !== undefined && mayBeExtract ? await sourceOf(path, options) : undefined;
  if (index === undefined || source === undefined) return load(options);

  const stored = await readIndex(index, { source });
  if ('parts' in stored) {
    const parts = stored.parts as Imported['parts'];
    const companions = companionsOf(options);
    for (const note of parts.network.notes) onNote?.(note);
    return {
      ...parts.network.reading,
      companions,
      files: [path, ...Object.values(companions)],
      imported: { parts, isNew: false, hashes: stored.hashes },
    };
  }
  const notes: string[] = [];
  const loaded = await load({ ...options, onNote: (note) => notes.push(note) && onNote?.(note) });
  const { files: _, companions: __, ...reading } = loaded;
  return loaded.isImported
    ? { ...loaded, imported: { parts: { network: { source, reading, notes } }, isNew: true } }
    : loaded;
}

/** Undefined if an input is a pipe. */
async function sourceOf(path: string, options: MapOptions): Promise<string | undefined> {
  const { PROFILES } = await import('../formats/osm/profile.js');
  const files = Object.entries({ map: path, ...companionsOf(options) });
  const hashes = await Promise.all(files.map(async ([role, file]) => [role, await hashFile(file)]));
  if (hashes.some(([, hash]) => hash === null)) return undefined;
  const facts = [
    VERSION,
    IMPORT_VERSION,
    PROFILES,
    hashes,
    identityOf(MAP_OPTIONS, { ...options, profile: options.profile ?? 'car' }),
  ];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
}
