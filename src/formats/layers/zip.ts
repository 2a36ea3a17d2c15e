import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { InputError, quote } from '../../base/errors.js';
import { checkLimit } from '../limits.js';

export interface Archive {
  /** The caller of `openArchive` must close it. */
  zip: ZipFile;
  /** The archive's files, less those that macOS adds. */
  entries: Entry[];
}

export async function openArchive(path: string): Promise<Archive> {
  const zip = await yauzl.openPromise(path, { autoClose: false });
  try {
    checkLimit('parts', zip.entryCount);
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry())
      if (!/\/$|(?:^|\/)(?:__MACOSX\/|\._)/.test(entry.fileName)) entries.push(entry);
    return { zip, entries };
  } catch (error) {
    zip.close();
    throw error;
  }
}

/** yauzl stops an entry that unpacks to more than it declares, so the declared sizes can be trusted. */
export function checkUnpackedSize(
  entries: Entry[],
  limit: 'unpackedBytes' | 'workbookTextBytes' = 'unpackedBytes',
): void {
  const size = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  checkLimit(limit, size);
}

/** The entry's bytes, which are checked against its CRC-32 once they have all come. */
export async function* bytesOf({ zip }: Archive, entry: Entry): AsyncGenerator<Buffer> {
  let crc = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    crc = crc32(chunk, crc);
    yield chunk;
  }
  if (crc !== entry.crc32) throw new InputError(`${quote(entry.fileName)} is damaged in the archive`);
}
