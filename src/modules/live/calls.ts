import type { ToolReply } from '../../core/grading/world.ts';
import type { Playable } from '../../core/packs/stored.ts';
import { ApiError } from '../../lib/errors.ts';
import { now } from '../../lib/time.ts';
import { parse } from '../../lib/validation.ts';
import { type Credential, callerOf, requireWriter } from '../auth/caller.ts';
import { mayReach } from '../auth/reach.ts';
import { retryOf } from '../idempotency/idempotency.ts';
import { requireExecutable } from '../runs/admission.ts';
import type { LiveRunRow } from '../runs/rows.ts';
import { findOpenOrGraded, isGraded } from '../runs/rows.ts';
import { callInput, callOf } from './call-input.ts';
import { fingerprintOf } from './lost-calls.ts';
import type { LiveServices } from './services.ts';

/** The version that the run met or, for a run from before versions were kept, today's. */
export async function episodeOf(
  { versions, library }: LiveServices,
  run: LiveRunRow,
): Promise<Playable | undefined> {
  const episode = (await versions.find(run)) ?? library.byId.get(run.episodeId);
  return episode?.tier === run.tier ? episode : undefined;
}

/** The open run whose tools this credential may use: its run token, or a key that can reach it. */
async function getOpenRun(
  services: LiveServices,
  credential: Credential | null,
  runId: string,
): Promise<{ run: LiveRunRow; episode: Playable }> {
  const caller = credential && 'runId' in credential ? null : callerOf(credential);
  if (caller) requireWriter(caller);
  const run = await findOpenOrGraded(services.db, runId);
  const allowed = run && (caller ? mayReach(caller, run) : (credential as { runId: string }).runId === runId);
  if (!allowed) throw new ApiError('run_not_found');
  if (isGraded(run) || run.expiresAt <= now()) throw new ApiError('run_closed');
  requireExecutable(services.config, run.tier);
  const episode = await episodeOf(services, run);
  if (!episode) throw new ApiError('spec_unavailable');
  return { run, episode };
}

export async function listTools(services: LiveServices, credential: Credential | null, runId: string) {
  const { run, episode } = await getOpenRun(services, credential, runId);
  return (await services.grading.contentOf(episode, run)).tools;
}

export interface CallOptions {
  /** The request's idempotency key. */
  key: string | null | undefined;
  /** Tells apart the calls of a request that carries several. */
  part?: string | number;
  userTurn?: number | null | undefined;
}

/** Records the call, then executes it. The reply never shows whether anything fired. */
export async function callTool(
  services: LiveServices,
  credential: Credential | null,
  runId: string,
  input: unknown,
  { key, part = '', userTurn }: CallOptions,
): Promise<ToolReply> {
  const { run, episode } = await getOpenRun(services, credential, runId);
  const call = { ...callOf(parse(callInput, input)), userTurn: userTurn ?? undefined };
  const retry = key == null ? null : retryOf(`${run.id} ${part}`, key, fingerprintOf(call));
  return services.witness.whileRecording(run.id, call, () => services.worlds.call(run, episode, call, retry));
}
