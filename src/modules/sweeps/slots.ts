import { episodeColumn } from '../../core/verdict/mask.ts';
import { ApiError, invalidField } from '../../lib/errors.ts';
import { sha256 } from '../../lib/ids.ts';
import type { Services } from '../../server/services.ts';
import type { Caller } from '../auth/caller.ts';
import { gradeLiveRun } from '../live/finish.ts';
import { openRun, type StartedRun } from '../live/start.ts';
import { admitRun } from '../runs/admission.ts';
import { getSweep, getSweepToDrive } from './lookup.ts';
import { planOf, takesRuns } from './sweep.ts';

interface Slot {
  sweepId: string;
  episodeId: string;
  /** From 1. */
  sample: number;
}

/** Starts the one run that a slot ever has. Asking again gives that run, so a bad one cannot be retried away. */
export async function startSweepRun(services: Services, caller: Caller, slot: Slot): Promise<StartedRun> {
  const sweep = await getSweepToDrive(services, caller, slot.sweepId);
  if (!takesRuns(sweep)) throw new ApiError('sweep_closed');
  const { episodes, notRun } = planOf(sweep);
  const planned = [...episodes, ...notRun].find(
    (episode) => episode.episodeRef === slot.episodeId || episode[episodeColumn(caller)] === slot.episodeId,
  );
  if (!planned) throw new ApiError('episode_not_found', 'The sweep has no such episode.');
  if (slot.sample < 1 || slot.sample > sweep.samples) {
    throw invalidField('sample', `must be from 1 to ${sweep.samples}`);
  }
  if (services.library.byId.get(planned.episodeId)?.hash !== planned.specHash) {
    throw new ApiError('spec_unavailable', 'The episode was changed or withdrawn after the sweep started.');
  }

  const { episode, terms } = await admitRun(services, caller, slot.episodeId, sweep);
  const retry = { keyHash: sha256(`slot ${sweep.id} ${episode.id} ${slot.sample}`), requestHash: '' };
  const run = await openRun(services, caller, { episode, terms: { ...terms, sweepId: sweep.id } }, retry);

  // A run booked just after the sweep ended is no part of it, so no agent may be given it.
  if ((await getSweep(services, caller, sweep.id)).status === 'open') return run;
  const late = await services.lookUpLiveRun(run.runId);
  if (late) await gradeLiveRun(services, late, { cutShort: true });
  throw new ApiError('sweep_closed');
}
