import type { Episode } from '../grading/episode.ts';
import { PackError } from './problems.ts';
import { readPacks } from './reader.ts';

export { PackError };

/** Throws a `PackError` that gives the file, line, key and cause of every problem. */
export function loadPacks(folders: string[]): Episode[] {
  const { episodes, problems } = readPacks(folders);
  if (problems.length > 0) throw new PackError(problems);
  return episodes.map(({ data }) => data);
}
