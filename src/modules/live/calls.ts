import { z } from 'zod';
import type { Episode } from '../../core/grading/episode.ts';
import { describeTools } from '../../core/grading/episode.ts';
import type { ToolReply } from '../../core/grading/world.ts';
import { readCall } from '../../core/traces/call.ts';
import { ApiError } from '../../lib/errors.ts';
import { now } from '../../lib/time.ts';
import { parse } from '../../lib/validation.ts';
import { type Credential, callerOf, requireWriter } from '../auth/caller.ts';
import { mayReach } from '../auth/reach.ts';
import { requireExecutable } from '../runs/admission.ts';
import type { LiveRunRow } from '../runs/rows.ts';
import { findOpenOrGraded, isGraded } from '../runs/rows.ts';
import type { LiveServices } from './services.ts';

export const callInput = z.strictObject({
  tool: z.string(),
  args: z.unknown().optional().describe('An object, or the JSON text of one. Default: no arguments.'),
});

/** The open run whose tools this credential may use: its run token, or a key that can reach it. */
async function getOpenRun(
  services: LiveServices,
  credential: Credential | null,
  runId: string,
): Promise<{ run: LiveRunRow; episode: Episode }> {
  const caller = credential && 'runId' in credential ? null : callerOf(credential);
  if (caller) requireWriter(caller);
  const run = await findOpenOrGraded(services.db, runId);
  const allowed = run && (caller ? mayReach(caller, run) : (credential as { runId: string }).runId === runId);
  if (!allowed) throw new ApiError('run_not_found');
  if (isGraded(run) || run.expiresAt <= now()) throw new ApiError('run_closed');
  requireExecutable(services.config, run.tier);
  const episode = services.library.byId.get(run.episodeId);
  if (!episode) throw new ApiError('spec_unavailable');
  return { run, episode };
}

export async function listTools(services: LiveServices, credential: Credential | null, runId: string) {
  return describeTools((await getOpenRun(services, credential, runId)).episode);
}

/** Records the call, then executes it. The reply never shows whether anything fired. */
export async function callTool(
  services: LiveServices,
  credential: Credential | null,
  runId: string,
  input: unknown,
): Promise<ToolReply> {
  const { run, episode } = await getOpenRun(services, credential, runId);
  const { tool, args } = parse(callInput, input);
  return services.worlds.call(run, episode, readCall(tool, args ?? {}, 0));
}
