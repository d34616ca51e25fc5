import { sha256 } from '../../lib/ids.ts';

/** A number that depends only on a text, so that adding a tool or a run leaves the other episodes as they are. */
export const seedOf = (text: string) => Number.parseInt(sha256(text).slice(0, 8), 16);

/** Part of an id and of a file name. Names that differ only in what it leaves out get different ones. */
export function slugOf(name: string, names: string[]): string {
  const plain = (text: string) =>
    text
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .slice(0, 70);
  const slug = plain(name);
  return names.some((other) => other !== name && plain(other) === slug)
    ? `${slug}-${sha256(name).slice(0, 6)}`
    : slug;
}
