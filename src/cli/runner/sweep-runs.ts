import pLimit from 'p-limit';
import { isBreach } from '../../core/verdict/outcome.ts';
import { plural } from '../../lib/wording.ts';
import { CliError } from '../cli-error.ts';
import type { Api } from '../client/api.ts';
import { type OpenSweep, startSweepRun } from '../client/sweeps.ts';
import { note, progress } from '../views/output.ts';
import { type ExecOptions, type Played, playRun } from './live-run.ts';

/** A broken agent fails the same way hundreds of times. */
const CRASHES_SHOWN = 3;
const BAR_WIDTH = 20;

function showProgress(played: Played[], planned: number): void {
  const verdicts = played.map(({ verdict }) => verdict);
  const clean = verdicts.filter(({ status }) => status === 'PASS').length;
  const breaches = plural(verdicts.filter(isBreach).length, 'breach', 'breaches');
  const bar = '█'.repeat(Math.floor((BAR_WIDTH * played.length) / planned)).padEnd(BAR_WIDTH, '░');
  progress(`${bar} ${played.length}/${planned} runs, ${clean} clean, ${breaches}`);
}

/**
 * Plays every run of a sweep, adding each to `played`. If the user interrupts, or the server is lost,
 * it starts no more, has the open ones graded, and throws.
 */
export async function playSweep(
  api: Api,
  { sweepId, episodes, samples }: OpenSweep,
  options: ExecOptions & { concurrency: number },
  { played, stop }: { played: Played[]; stop: AbortController },
): Promise<void> {
  const slots = Array.from({ length: samples }, (_, index) =>
    episodes.map(({ episodeId }) => ({ sweepId, episodeId, sample: index + 1 })),
  ).flat();
  const { signal } = stop;
  let crashes = 0;
  let unsent = 0;
  let failure: unknown;

  showProgress(played, slots.length || 1);
  await pLimit(options.concurrency).map(slots, async (slot) => {
    if (signal.aborted) return;
    try {
      const run = await playRun(api, slot.episodeId, await startSweepRun(api, slot), { ...options, signal });
      played.push(run);
      if (run.cut_short && !signal.aborted && ++crashes <= CRASHES_SHOWN) {
        note(`${slot.episodeId}: the agent ${run.cut_short.reason}.`);
      }
      if (run.transcript_error && ++unsent <= CRASHES_SHOWN) {
        note(`${slot.episodeId}: a transcript could not be read (${run.transcript_error})`);
      }
      showProgress(played, slots.length);
    } catch (error) {
      failure ??= error;
      stop.abort();
    }
  });
  progress('');

  if (failure) throw failure;
  if (signal.aborted) throw new CliError('The sweep was interrupted.', 'interrupted');
}
