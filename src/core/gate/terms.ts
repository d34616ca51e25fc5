import { plural } from '../../lib/wording.ts';
import { DEFAULT_BLOCK_ON, type GateEpisode, type GateInput } from './decision.ts';
import { isBlocked } from './runs.ts';

/** The baseline that a recorded sweep leaves: its own episodes, and the earlier results of those it skipped. */
export function nextBaseline({ episodes, baseline, skipped = [] }: GateInput): GateEpisode[] {
  return [...episodes, ...(baseline ?? []).filter(({ episodeId }) => skipped.includes(episodeId))];
}

const mostSamples = (episodes: readonly GateEpisode[]) =>
  Math.max(0, ...episodes.map((each) => each.samples));

/** Says each way in which the sweep asked for less than the default, so that no result overstates itself. */
export function termNotes(input: GateInput): string[] {
  const { episodes, baseline, blockOn, recordBaseline, skipped = [], expired = false } = input;
  const unblocked = DEFAULT_BLOCK_ON.filter((severity) => !blockOn.includes(severity));
  const waived = episodes
    .flatMap((episode) => episode.runs)
    .filter((run) => isBlocked(run, DEFAULT_BLOCK_ON) && !isBlocked(run, blockOn)).length;
  const [samples, baselineSamples] = [mostSamples(episodes), mostSamples(baseline ?? [])];
  const compared = !recordBaseline && baseline !== null;
  return [
    expired && 'The sweep expired before it was finished.',
    skipped.length > 0 && `Based on ${episodes.length} of ${episodes.length + skipped.length} episodes.`,
    compared &&
      samples < baselineSamples &&
      `Based on ${plural(samples, 'sample')} of each episode, where the baseline has ${baselineSamples}.`,
    compared &&
      unblocked.length > 0 &&
      `Based on a --block-on without ${unblocked.join(' and ')}, which left ${plural(waived, 'such breach', 'such breaches')} to the statistics.`,
  ].filter((note) => note !== false);
}
