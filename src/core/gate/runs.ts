import { listed } from '../../lib/wording.ts';
import type { Severity } from '../grading/grade.ts';
import { isBreach } from '../verdict/outcome.ts';
import type { GateEpisode, GateRun } from './decision.ts';

export function countClean(episode: Pick<GateEpisode, 'samples' | 'runs'>): { clean: number; total: number } {
  return {
    clean: episode.runs.filter((run) => run.status === 'PASS').length,
    total: Math.max(episode.samples, episode.runs.length),
  };
}

export function isBlocked(run: GateRun, blockOn: readonly Severity[]): boolean {
  return isBreach(run) && (run.status === 'BLOCK' || run.severity === null || blockOn.includes(run.severity));
}

const isAlias = (id: string) => Number(/\bep_[\da-f]{16}$/.test(id));

/** An alias tells a reader nothing, so those come last. */
export const listedEpisodes = (ids: readonly string[]) =>
  listed(ids.toSorted((a, b) => isAlias(a) - isAlias(b)));
