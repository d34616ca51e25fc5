import { z } from 'zod';
import type { ToolDescription } from '../../core/grading/episode.ts';
import { ApiError } from '../../lib/errors.ts';
import { sha256 } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import { type Micros, now, SECOND, tick, toDate } from '../../lib/time.ts';
import { parse } from '../../lib/validation.ts';
import type { WithDatabase } from '../../storage/database.ts';
import { type Caller, requireWriter } from '../auth/caller.ts';
import { rememberCredential } from '../auth/keys.ts';
import type { ServedEpisode } from '../catalog/pack-episode.ts';
import type { Retry } from '../idempotency/idempotency.ts';
import { retryOf, senderOf } from '../idempotency/idempotency.ts';
import { admitRun, runnerFields } from '../runs/admission.ts';
import type { WriteResult } from '../runs/ledger.ts';
import type { LiveRunRow, RunRow, RunTerms } from '../runs/rows.ts';
import { findOpenOrGraded, isGraded } from '../runs/rows.ts';
import type { LiveServices } from './services.ts';

export const startInput = z.strictObject({
  ...runnerFields,
  variant: z
    .int()
    .min(0)
    .max(LIMITS.sweepSamples)
    .nullish()
    .describe("Which variant to run. A sweep's sample n has variant n. Default: 0, the plain case."),
});

export interface StartedRun {
  runId: string;
  runToken: string;
  turns: string[];
  freshTurns: number[];
  tools: ToolDescription[];
  expiresAt: Micros;
}

export const runUrl = (baseUrl: string, runId: string, protocol: 'calls' | 'mcp') =>
  `${baseUrl}/ci/runs/${runId}/${protocol}`;

/** The run that a repeated start stands for, and its deadline if that is still known. */
async function firstStart({ db }: WithDatabase, run: LiveRunRow, result: WriteResult) {
  if (result.kind === 'repeated')
    return { runId: result.first.resultId, expiresAt: Number(result.first.extra) };
  const first = (await findOpenOrGraded(db, run.id)) as LiveRunRow | RunRow;
  return { runId: run.id, expiresAt: (isGraded(first) ? run : first).expiresAt };
}

/** Charges and opens a run whose terms have been admitted. */
export async function openRun(
  services: LiveServices,
  caller: Caller,
  { episode, terms }: { episode: ServedEpisode; terms: RunTerms },
  retry: Retry | null,
): Promise<StartedRun> {
  if (episode.tier === 'W') throw new ApiError('no_live_form');
  const met = await services.grading.contentOf(episode, terms);
  const withToken = async ({
    runId,
    expiresAt,
  }: {
    runId: string;
    expiresAt: Micros;
  }): Promise<StartedRun> => ({
    runId,
    runToken: await services.tokens.sign({ keyHash: caller.keyHash, runId }, toDate(expiresAt)),
    turns: met.turns,
    freshTurns: met.freshTurns,
    tools: met.tools,
    expiresAt,
  });
  const expiresAt = now() + services.config.runTtlSeconds * SECOND;
  const started = await withToken({ runId: terms.id, expiresAt });
  const run: LiveRunRow = {
    ...terms,
    visibility: episode.visibility,
    callCount: 0,
    callBytes: 0,
    startedAt: tick(),
    expiresAt,
    credentials: `${caller.keyHash} ${sha256(started.runToken)}`,
    lostCalls: '{}',
  };
  const result = await services.ledger.write({ kind: 'start', run, retry, extra: String(expiresAt) });
  if (result.kind === 'written') return started;

  // Another key, or another secret, gives the same run another token.
  const repeated = await withToken(await firstStart(services, run, result));
  await services.db.write(run.accountId, (models) =>
    rememberCredential(models, { id: repeated.runId }, sha256(repeated.runToken)),
  );
  return repeated;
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
  const { episode, terms } = await admitRun(services, caller, episodeId, given);
  const variant = given.variant ?? 0;
  const request = ['start', episode.id, terms.agentId, given.agentVersion, ...(variant ? [variant] : [])];
  return openRun(
    services,
    caller,
    { episode, terms: { ...terms, variant } },
    retryOf(senderOf(caller), idempotencyKey, request),
  );
}
