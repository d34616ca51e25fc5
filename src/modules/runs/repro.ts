import { judge, observesState } from '../../core/verdict/judge.ts';
import { readOutcome } from '../../core/verdict/outcome.ts';
import { beside, type Verdict } from '../../core/verdict/verdict.ts';
import { ApiError } from '../../lib/errors.ts';
import { type Caller, requireWriter } from '../auth/caller.ts';
import { servedEpisode } from '../catalog/episodes.ts';
import { inPack } from '../catalog/pack-episode.ts';
import { requireExecutable } from './admission.ts';
import { getRun } from './rows.ts';
import type { RunServices } from './services.ts';
import { withStoredTrace } from './stored-trace.ts';
import { viewRun } from './verdicts.ts';

export interface Repro {
  verdict: Verdict;
  deterministicMatch: boolean | null;
  reason: 'spec_changed' | null;
}

/** Executes a stored trace again, under the policy that it was first graded by. Changes nothing. */
export async function reproRun(services: RunServices, caller: Caller, runId: string): Promise<Repro> {
  requireWriter(caller);
  requireExecutable(services.config, 'C');
  const run = await getRun(services.db, caller, runId);
  if (!observesState(run.tier)) throw new ApiError('episode_class_not_replayable');
  if (run.tier !== 'C') throw new ApiError('no_replayable_trace');
  const served = await servedEpisode(services, run);
  const episode = served?.tier !== 'C' && inPack(run.episodeId) ? await services.versions.find(run) : served;
  if (episode?.tier !== 'C') throw new ApiError('spec_unavailable');

  // The new evidence comes from today's episode, so it is hidden if either version is held out.
  const visibility = served?.visibility === 'heldout' ? 'heldout' : readOutcome(run.outcome).visibility;
  const grade = await withStoredTrace(services, run, undefined, (stored) => {
    if (!stored) throw new ApiError('no_replayable_trace');
    return services.grading.grade(episode, stored.observation, undefined, run);
  });
  const { outcome, detail } = judge(run, visibility, grade);
  const replayed = viewRun(services, caller, {
    ...run,
    outcome,
    detail,
    rewardVersion: episode.rewardVersion,
  });
  const verdict = beside(viewRun(services, caller, run), replayed, 'replay');
  if (episode.hash !== run.specHash) return { verdict, deterministicMatch: null, reason: 'spec_changed' };
  return { verdict, deterministicMatch: outcome === run.outcome && detail === run.detail, reason: null };
}
