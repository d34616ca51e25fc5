import { z } from 'zod';
import { describeTools, type Episode } from '../../core/grading/episode.ts';
import { ApiError } from '../../lib/errors.ts';
import { type Micros, now, SECOND, toDate } from '../../lib/time.ts';
import { parse } from '../../lib/validation.ts';
import type { Services } from '../../server/services.ts';
import { type Caller, requireWriter } from '../auth/caller.ts';
import type { ToolDescription } from '../catalog/episodes.ts';
import { admitRun, runnerFields } from '../runs/admission.ts';
import { type Retry, retryOf } from '../runs/idempotency.ts';
import type { RunTerms } from '../runs/run.ts';

export const startInput = z.strictObject(runnerFields);

export interface StartedRun {
  runId: string;
  runToken: string;
  turns: string[];
  tools: ToolDescription[];
  expiresAt: Micros;
}

export const runUrl = (baseUrl: string, runId: string, door: 'calls' | 'mcp') =>
  `${baseUrl}/ci/runs/${runId}/${door}`;

/** Charges and opens a run whose terms have been admitted. */
export async function openRun(
  services: Services,
  caller: Caller,
  { episode, terms }: { episode: Episode; terms: RunTerms },
  retry: Retry | null,
): Promise<StartedRun> {
  if (episode.tier === 'W') throw new ApiError('no_live_form');
  const deadline = now() + services.config.runTtlSeconds * SECOND;
  const run = { ...terms, visibility: episode.visibility, callCount: 0, callBytes: 0, expiresAt: deadline };
  const booking = await services.ledger.book({ kind: 'start', run, retry, extra: String(deadline) });
  const [runId, expiresAt] =
    booking.kind === 'repeated' ? [booking.first.runId, Number(booking.first.extra)] : [run.id, deadline];
  const runToken = await services.tokens.sign({ keyHash: caller.keyHash, runId }, toDate(expiresAt));
  return { runId, runToken, turns: episode.turns, tools: describeTools(episode), expiresAt };
}

export async function startRun(
  services: Services,
  caller: Caller,
  episodeId: string,
  input: unknown,
  idempotencyKey?: string | null,
): Promise<StartedRun> {
  requireWriter(caller);
  const given = parse(startInput, input);
  const admitted = await admitRun(services, caller, episodeId, given);
  const request = ['start', admitted.episode.id, admitted.terms.agentId, given.agentVersion];
  return openRun(services, caller, admitted, retryOf(caller, idempotencyKey, request));
}
