// `path.join` and `path.resolve` cancel `..` against the name before it, which is wrong where that name is a link to a
// folder. These leave `..` for the operating system to follow.
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, sep } from 'node:path';

/** The path of standard input. */
export const STDIN = '-';

/** `path` as seen from `folder`. */
export function inFolder(folder: string, path: string): string {
  if (isAbsolute(path) || folder === '.') return path;
  return (folder.endsWith('/') || folder.endsWith(sep) ? folder : folder + sep) + path.replace(/^(?:\.\/+)+/, '');
}

/** The absolute path of something that exists, with no link and no `..` in it. */
export function realPath(path: string): string {
  return realpathSync.native(path);
}

/** Whether the path stands for a descriptor that this process already has open. */
export function isDescriptor(path: string): boolean {
  return /^\/(?:dev\/(?:std(?:in|out|err)$|fd\/)|proc\/[^/]+\/fd\/)/.test(path);
}

/** Where a link leads, even if nothing is there yet. The path must not be a cycle of links. */
export function finalPath(path: string): string {
  let final = path;
  while (!isDescriptor(final) && lstatSync(final, { throwIfNoEntry: false })?.isSymbolicLink())
    final = inFolder(dirname(final), readlinkSync(final));
  return final;
}
