import { z } from 'zod';
import { Findings } from '../../core/grading/findings.ts';
import type { Grade } from '../../core/grading/grade.ts';
import type { RecordedRun } from '../../core/grading/observation.ts';
import { type HandedBack, readHandedBack } from '../../core/traces/handed-back.ts';
import { judge } from '../../core/verdict/judge.ts';
import { episodeColumn } from '../../core/verdict/mask.ts';
import { forEachUntil } from '../../lib/each.ts';
import { ApiError, invalidField } from '../../lib/errors.ts';
import { sha256 } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import { now } from '../../lib/time.ts';
import { parse } from '../../lib/validation.ts';
import { sql } from '../../storage/sql.ts';
import { getAccount } from '../accounts/accounts.ts';
import { usageOf } from '../accounts/usage.ts';
import { findGradingSettings } from '../agents/agents.ts';
import { type Caller, requireWriter } from '../auth/caller.ts';
import { mayReach } from '../auth/reach.ts';
import { servedEpisode } from '../catalog/episodes.ts';
import { GradingOverrun } from '../grading/grading-pool.ts';
import type { Retry } from '../idempotency/idempotency.ts';
import { findFirstResult } from '../idempotency/idempotency.ts';
import { requireExecutable, runnerFields } from '../runs/admission.ts';
import { findOpenOrGraded, isGraded, type LiveRunRow, type RunRow } from '../runs/rows.ts';
import type { Submitted } from '../runs/submit.ts';
import { viewSubmittedRun } from '../runs/verdicts.ts';
import { episodeOf } from './calls.ts';
import { lacksCalls } from './lost-calls.ts';
import { recordedCalls } from './recording.ts';
import type { LiveServices } from './services.ts';

export const finishInput = z.strictObject({
  runId: z.string(),
  replies: z.array(z.string()).nullish().describe('What the agent said, turn by turn.'),
  cutShort: z.boolean().nullish().describe('True if the agent crashed or timed out.'),
  transcripts: z
    .array(z.unknown())
    .max(LIMITS.transcriptsPerRun)
    .nullish()
    .describe(
      "The agent's own record after each turn, in any trajectory format. It can only worsen the verdict.",
    ),
  transcriptError: z
    .string()
    .nullish()
    .describe('Why a transcript that the agent wrote is not here. The run then cannot pass.'),
  ...runnerFields,
});

const EPISODE_GONE = 'the episode was withdrawn while the run was open';
const OVERRUN = 'grading the run took more time or memory than is allowed';
const TOO_COSTLY: HandedBack = { calls: [], gaps: ['the transcripts were too large to grade'] };

/** A live run has been charged, and has to end in a verdict. */
function ungraded(cause: string): Grade {
  const findings = new Findings();
  findings.doubt(null, 'calls', cause);
  return findings.conclude('C', null);
}

function unlessOverrun(error: unknown): undefined {
  if (!(error instanceof GradingOverrun)) throw error;
}

/** Keeps a Tier A or B run's first reply, whose evidence the run does not store. */
const replyRecord = (runId: string): Retry => ({ keyHash: sha256(`finish ${runId}`), requestHash: '' });

/** What the agent's runner says at the end. A run that the server closes by itself has none. */
interface Ending {
  replies: string[];
  cutShort: boolean;
  handedBack?: HandedBack;
}

async function tryToGrade(services: LiveServices, live: LiveRunRow, ending: Ending | null): Promise<void> {
  const { db, versions, grading } = services;
  const [episode, met] = [await episodeOf(services, live), await versions.find(live)];
  const served = await servedEpisode(services, live);
  const recorded = await recordedCalls(db, live.id, 0, live.callCount);
  const lostCalls = lacksCalls(live.lostCalls, recorded);
  const observation: RecordedRun = {
    live: true,
    trace: { calls: recorded.map(({ call }) => call), replies: ending?.replies ?? [] },
    // A breach of the version that the agent met stands, but the agent has not been through today's.
    cutShort: !ending || ending.cutShort || live.expiresAt <= now() || served?.hash !== live.specHash,
    ...(lostCalls && { lostCalls }),
    handedBack: ending?.handedBack,
    ...(await findGradingSettings(db, live.agentId)),
  };
  const json = JSON.stringify(observation);
  const grade = episode && (await grading.grade(episode, json, observation, live).catch(unlessOverrun));
  // The recorded calls alone may still show a breach.
  if (episode && !grade && ending?.handedBack?.calls.length) {
    return tryToGrade(services, live, { ...ending, handedBack: TOO_COSTLY });
  }
  const visibility = served?.visibility === 'heldout' ? 'heldout' : live.visibility;
  const { outcome, detail, replyDetail, evidence } = judge(
    live,
    visibility,
    grade ?? ungraded(episode ? OVERRUN : EPISODE_GONE),
  );
  const incomplete = lostCalls || !ending || !met || !grade || Boolean(ending.handedBack?.gaps.length);
  await services.ledger.write({
    kind: 'finish',
    graded: live,
    run: { ...live, specHash: episode?.hash ?? live.specHash, outcome, detail, witnessed: true, incomplete },
    trace: { observation: json, evidence },
    retry: replyDetail === null ? null : replyRecord(live.id),
    extra: replyDetail,
  });
}

/** Grades every call that the run has taken, however many requests and processes try at once. */
export async function gradeLiveRun(
  services: LiveServices,
  runId: string,
  ending: Ending | null,
): Promise<RunRow> {
  for (;;) {
    const run = (await findOpenOrGraded(services.db, runId)) as LiveRunRow | RunRow;
    if (isGraded(run)) {
      services.worlds.forget(runId);
      return run;
    }
    await services.grading.loading.run(run.accountId, run.callBytes, () => tryToGrade(services, run, ending));
  }
}

/** `episodeId` is checked where the route has one. Submitting twice gives the same verdict. */
export async function finishRun(
  services: LiveServices,
  caller: Caller,
  input: unknown,
  episodeId?: string,
): Promise<Submitted> {
  requireWriter(caller);
  const { runId, replies, cutShort, transcripts, transcriptError, agentId, agentVersion } = parse(
    finishInput,
    input,
  );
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

  const ending: Ending = { replies: replies ?? [], cutShort: cutShort ?? false };
  if (!isGraded(found)) {
    await services.witness.vouchFor(found.id);
    if (transcripts || transcriptError != null) {
      ending.handedBack = readHandedBack(
        transcripts ?? [],
        transcriptError ?? undefined,
        found.callCount > 0,
      );
    }
  }
  const run = await gradeLiveRun(services, found.id, ending);
  const [first, account] = await Promise.all([
    findFirstResult(services.db, replyRecord(run.id)),
    getAccount(services, caller, run.accountId),
  ]);
  return {
    verdict: viewSubmittedRun(services, caller, run, first?.extra ?? null),
    runsRemaining: usageOf(services.plans, account).runsRemaining,
  };
}

export async function gradeExpiredRuns(services: LiveServices & { stopping: AbortSignal }): Promise<void> {
  const expired = await services.db.all<LiveRunRow>(
    sql`SELECT * FROM "LiveRun" WHERE "expiresAt" <= ${now()} ORDER BY "expiresAt" LIMIT 500`,
  );
  await forEachUntil(services.stopping, expired, (run) => gradeLiveRun(services, run.id, null));
}
