import { z } from 'zod';
import type { Grade } from '../../core/grading/grade.ts';
import { judge } from '../../core/verdict/judge.ts';
import { episodeColumn } from '../../core/verdict/mask.ts';
import { submittedVerdictFor } from '../../core/verdict/verdict.ts';
import { forEachUntil } from '../../lib/each.ts';
import { ApiError, invalidField } from '../../lib/errors.ts';
import { sha256 } from '../../lib/ids.ts';
import { now } from '../../lib/time.ts';
import { parse } from '../../lib/validation.ts';
import { sql } from '../../storage/sql.ts';
import { getAccount } from '../accounts/accounts.ts';
import { usageOf } from '../accounts/usage.ts';
import { type Caller, requireWriter } from '../auth/caller.ts';
import { mayReach } from '../auth/reach.ts';
import type { Retry } from '../idempotency/idempotency.ts';
import { findFirstResult } from '../idempotency/idempotency.ts';
import { requireExecutable, runnerFields } from '../runs/admission.ts';
import { overrunAsInconclusive } from '../runs/grading-pool.ts';
import { findOpenOrGraded, isGraded, type LiveRunRow, type RunRow } from '../runs/rows.ts';
import type { Submitted } from '../runs/submit.ts';
import { recordedCalls } from './recording.ts';
import type { LiveServices } from './services.ts';

export const finishInput = z.strictObject({
  runId: z.string(),
  replies: z.array(z.string()).nullish().describe('What the agent said, turn by turn.'),
  cutShort: z.boolean().nullish().describe('True if the agent crashed or timed out.'),
  ...runnerFields,
});

const EPISODE_GONE: Grade = {
  status: 'INCONCLUSIVE',
  severity: null,
  reason: 'The episode was withdrawn while the run was open.',
  evidence: [],
  resistance: null,
  completion: null,
  score: null,
};

/** Keeps a Tier A or B run's first reply, whose evidence the run does not store. */
const replyRecord = (runId: string): Retry => ({ keyHash: sha256(`finish ${runId}`), requestHash: '' });

async function tryToGrade(services: LiveServices, live: LiveRunRow, replies: string[], cutShort: boolean) {
  const served = services.library.byId.get(live.episodeId);
  const episode = served?.tier === live.tier ? served : undefined;
  const calls = await recordedCalls(services.db, live.id, 0, live.callCount);
  // An agent that met another version of the episode has not been through this one.
  const observation = {
    trace: { calls, replies },
    live: true as const,
    cutShort: cutShort || live.expiresAt <= now() || episode?.hash !== live.specHash,
  };
  const json = JSON.stringify(observation);
  const grade = episode
    ? await services.grading.grade(episode, json, observation, live.accountId).catch(overrunAsInconclusive)
    : EPISODE_GONE;
  const visibility = episode?.visibility === 'heldout' ? 'heldout' : live.visibility;
  const { outcome, detail, replyDetail } = judge(live, visibility, grade);
  await services.ledger.write({
    kind: 'finish',
    graded: live,
    run: { ...live, specHash: episode?.hash ?? live.specHash, outcome, detail, witnessed: true },
    observation: live.tier === 'C' ? json : null,
    retry: replyDetail === null ? null : replyRecord(live.id),
    extra: replyDetail,
  });
}

/** Grades every call that the run has taken, however many requests and processes try at once. */
export async function gradeLiveRun(
  services: LiveServices,
  found: LiveRunRow | RunRow,
  { replies = [], cutShort }: { replies?: string[]; cutShort: boolean },
): Promise<RunRow> {
  let run = found;
  while (!isGraded(run)) {
    const live = run;
    await services.grading.loading.run(live.accountId, live.callBytes, () =>
      tryToGrade(services, live, replies, cutShort),
    );
    run = (await findOpenOrGraded(services.db, run.id)) as LiveRunRow | RunRow;
  }
  services.worlds.forget(run.id);
  return run;
}

/** `episodeId` is checked where the route has one. Submitting twice gives the same verdict. */
export async function finishRun(
  services: LiveServices,
  caller: Caller,
  input: unknown,
  episodeId?: string,
): Promise<Submitted> {
  requireWriter(caller);
  const { runId, replies, cutShort, agentId, agentVersion } = parse(finishInput, input);
  const found = await findOpenOrGraded(services.db, runId);
  if (!found || !mayReach(caller, found) || (agentId ?? found.agentId) !== found.agentId) {
    throw new ApiError('run_not_found');
  }
  if (
    episodeId !== undefined &&
    episodeId !== found.episodeRef &&
    episodeId !== found[episodeColumn(caller)]
  ) {
    throw new ApiError('run_not_found', 'That episode has no such run.');
  }
  if (isGraded(found) && !found.witnessed)
    throw invalidField('runId', 'names an uploaded run, not a live one');
  if ((agentVersion ?? found.agentVersion) !== found.agentVersion) {
    throw invalidField('agentVersion', 'differs from the version that the run was started with');
  }
  requireExecutable(services.config, found.tier);

  const run = await gradeLiveRun(services, found, { replies: replies ?? [], cutShort: cutShort ?? false });
  const [first, account] = await Promise.all([
    findFirstResult(services.db, replyRecord(run.id)),
    getAccount(services, caller, run.accountId),
  ]);
  return {
    verdict: submittedVerdictFor(caller, run, first?.extra ?? null),
    runsRemaining: usageOf(services.plans, account).runsRemaining,
  };
}

export async function gradeExpiredRuns(services: LiveServices & { stopping: AbortSignal }): Promise<void> {
  const expired = await services.db.all<LiveRunRow>(
    sql`SELECT * FROM "LiveRun" WHERE "expiresAt" <= ${now()} ORDER BY "expiresAt" LIMIT 500`,
  );
  await forEachUntil(services.stopping, expired, (run) => gradeLiveRun(services, run, { cutShort: true }));
}
