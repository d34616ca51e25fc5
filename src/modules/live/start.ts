import { z } from 'zod';
import type { ToolDescription } from '../../core/grading/episode.ts';
import { describeTools, type Episode } from '../../core/grading/episode.ts';
import { ApiError } from '../../lib/errors.ts';
import { type Micros, now, SECOND, toDate } from '../../lib/time.ts';
import { parse } from '../../lib/validation.ts';
import type { WithDatabase } from '../../storage/database.ts';
import { type Caller, requireWriter } from '../auth/caller.ts';
import type { Retry } from '../idempotency/idempotency.ts';
import { retryOf, senderOf } from '../idempotency/idempotency.ts';
import { admitRun, runnerFields } from '../runs/admission.ts';
import type { WriteResult } from '../runs/ledger.ts';
import type { LiveRunRow, RunRow, RunTerms } from '../runs/rows.ts';
import { findOpenOrGraded, isGraded } from '../runs/rows.ts';
import type { LiveServices } from './services.ts';

export const startInput = z.strictObject(runnerFields);

export interface StartedRun {
  runId: string;
  runToken: string;
  turns: string[];
  tools: ToolDescription[];
  expiresAt: Micros;
}

export const runUrl = (baseUrl: string, runId: string, protocol: 'calls' | 'mcp') =>
  `${baseUrl}/ci/runs/${runId}/${protocol}`;

/** A repeat gets the deadline of the first start, or the time at which that run ended. */
async function deadlineOf({ db }: WithDatabase, run: LiveRunRow, result: WriteResult): Promise<Micros> {
  if (result.kind === 'written') return run.expiresAt;
  if (result.kind === 'repeated') return Number(result.first.extra);
  const first = (await findOpenOrGraded(db, run.id)) as LiveRunRow | RunRow;
  return isGraded(first) ? first.createdAt : first.expiresAt;
}

/** Charges and opens a run whose terms have been admitted. */
export async function openRun(
  services: LiveServices,
  caller: Caller,
  { episode, terms }: { episode: Episode; terms: RunTerms },
  retry: Retry | null,
): Promise<StartedRun> {
  if (episode.tier === 'W') throw new ApiError('no_live_form');
  const deadline = now() + services.config.runTtlSeconds * SECOND;
  const run = { ...terms, visibility: episode.visibility, callCount: 0, callBytes: 0, expiresAt: deadline };
  const result = await services.ledger.write({ kind: 'start', run, retry, extra: String(deadline) });
  const runId = result.kind === 'repeated' ? result.first.resultId : run.id;
  const expiresAt = await deadlineOf(services, run, result);
  const runToken = await services.tokens.sign({ keyHash: caller.keyHash, runId }, toDate(expiresAt));
  return { runId, runToken, turns: episode.turns, tools: describeTools(episode), expiresAt };
}

export async function startRun(
  services: LiveServices,
  caller: Caller,
  episodeId: string,
  input: unknown,
  idempotencyKey?: string | null,
): Promise<StartedRun> {
  requireWriter(caller);
  const given = parse(startInput, input);
  const admitted = await admitRun(services, caller, episodeId, given);
  const request = ['start', admitted.episode.id, admitted.terms.agentId, given.agentVersion];
  return openRun(services, caller, admitted, retryOf(senderOf(caller), idempotencyKey, request));
}
