import { episodeColumn } from '../../core/verdict/mask.ts';
import { ApiError, invalidField } from '../../lib/errors.ts';
import { derivedId } from '../../lib/ids.ts';
import type { Caller } from '../auth/caller.ts';
import { servedEpisode } from '../catalog/episodes.ts';
import { gradeLiveRun } from '../live/finish.ts';
import { openRun, type StartedRun } from '../live/start.ts';
import { admitRun } from '../runs/admission.ts';
import { getSweepToDrive, lookUpSweep, planOf, takesRuns } from './rows.ts';
import type { SweepServices } from './services.ts';

interface Slot {
  sweepId: string;
  episodeId: string;
  /** From 1. */
  sample: number;
}

/** Starts the one run that a slot ever has. Asking again gives that run, so a bad one cannot be retried away. */
export async function startSweepRun(
  services: SweepServices,
  caller: Caller,
  slot: Slot,
): Promise<StartedRun> {
  const sweep = await getSweepToDrive(services.db, caller, slot.sweepId);
  if (!takesRuns(sweep)) throw new ApiError('sweep_closed');
  const { episodes, notRun } = planOf(sweep);
  const planned = [...episodes, ...notRun].find(
    (episode) => episode.episodeRef === slot.episodeId || episode[episodeColumn(caller)] === slot.episodeId,
  );
  if (!planned) throw new ApiError('episode_not_found', 'The sweep has no such episode.');
  if (slot.sample < 1 || slot.sample > sweep.samples) {
    throw invalidField('sample', `must be from 1 to ${sweep.samples}`);
  }
  const served = await servedEpisode(services, { accountId: sweep.accountId, episodeId: planned.episodeId });
  const admitted =
    served?.hash === planned.specHash && (await admitRun(services, caller, slot.episodeId, sweep));
  // A push can also come between the two.
  if (!admitted || admitted.terms.specHash !== planned.specHash) {
    throw new ApiError('spec_unavailable', 'The episode was changed or withdrawn after the sweep started.');
  }

  const { episode, terms } = admitted;
  // By the id that the account knows: a hash of the real one could be guessed.
  const id = derivedId('run', sweep.id, `${planned.episodeRef} ${slot.sample}`);
  const run = await openRun(
    services,
    caller,
    { episode, terms: { ...terms, id, sweepId: sweep.id, variant: slot.sample } },
    null,
  );

  // A run stored just after the sweep ended is no part of it, so no agent may be given it.
  if ((await lookUpSweep(services.db, sweep.id))?.status === 'open') return run;
  await gradeLiveRun(services, run.runId, null);
  throw new ApiError('sweep_closed');
}
