import { decideGate, type GateEpisode, type GateInput } from '../../core/gate/decide.ts';
import { sum } from '../../core/gate/statistics.ts';
import { nextBaseline } from '../../core/gate/terms.ts';
import { readOutcome } from '../../core/verdict/outcome.ts';
import { readPolicy } from '../../core/verdict/policy.ts';
import { forEachUntil } from '../../lib/each.ts';
import { groupBy } from '../../lib/group-by.ts';
import { type Micros, now } from '../../lib/time.ts';
import type { Models } from '../../storage/driver.ts';
import type { Baseline, Sweep } from '../../storage/generated/sqlite/client.ts';
import { sql } from '../../storage/sql.ts';
import { type Actor, recordEvent } from '../audit/audit.ts';
import type { Caller } from '../auth/caller.ts';
import { writeAs } from '../auth/write-as.ts';
import { gradeLiveRun } from '../live/finish.ts';
import type { LiveRunRow } from '../runs/rows.ts';
import { getSweepToDrive, planOf, takesRuns } from './rows.ts';
import type { SweepServices } from './services.ts';
import type { SweepView } from './view.ts';
import { sweepFor } from './view.ts';

async function gateInputOf(models: Models, sweep: Sweep, baseline: Baseline | null): Promise<GateInput> {
  const { episodes, skipped, skippedAs } = planOf(sweep);
  const runs = await models.run.findMany({
    where: { agentId: sweep.agentId, createdAt: { gt: sweep.createdAt }, sweepId: sweep.id },
    select: { episodeId: true, outcome: true, incomplete: true },
  });
  const runsOf = groupBy(runs, (run) => run.episodeId);
  return {
    episodes: episodes.map(({ episodeId, episodeRef, specHash }) => ({
      episodeId: episodeRef,
      specHash,
      samples: sweep.samples,
      runs: (runsOf.get(episodeId) ?? []).map((run) => {
        const { status, severity } = readOutcome(run.outcome);
        return { status, severity };
      }),
    })),
    baseline: baseline && (JSON.parse(baseline.episodes) as GateEpisode[]),
    blockOn: readPolicy(sweep.blockOn),
    advisory: sweep.advisory,
    recordBaseline: sweep.recordBaseline,
    isOwner: sweep.byOwner,
    skipped,
    skippedAs,
    incomplete: episodes
      .filter(({ episodeId }) => runsOf.get(episodeId)?.some((run) => run.incomplete))
      .map(({ episodeRef }) => episodeRef),
  };
}

async function storeBaseline(models: Models, actor: Actor, next: Baseline, before: Baseline | null) {
  if (before) await models.baseline.delete({ where: { id: before.id } });
  await models.baseline.create({ data: next });
  await recordEvent(models, Number(next.createdAt), actor, {
    accountId: next.accountId,
    agentId: next.agentId,
    action: before ? 'BASELINE_REPLACED' : 'BASELINE_RECORDED',
    changes: {
      label: { from: before?.label ?? null, to: next.label },
      sweepId: { from: before?.id ?? null, to: next.id },
    },
  });
}

/** Runs under the account's lock, which every start and grading of a run takes too. Null if a run is open. */
async function decide(
  { config }: SweepServices,
  models: Models,
  time: Micros,
  id: string,
  caller: Caller | null,
) {
  const sweep = await models.sweep.findUniqueOrThrow({ where: { id } });
  if (sweep.status !== 'open') return sweep;
  if (await models.liveRun.count({ where: { sweepId: id } })) return null;

  const { accountId, agentId, label } = sweep;
  const before = await models.baseline.findUnique({ where: { agentId_label: { agentId, label } } });
  const finisher = takesRuns(sweep) ? caller : null;
  const input = { ...(await gateInputOf(models, sweep, before)), expired: !finisher };
  const decision = decideGate(input);
  if (finisher && decision.storeAsBaseline) {
    const episodes = JSON.stringify(nextBaseline(input));
    const next = { id, accountId, agentId, label, createdAt: BigInt(time), episodes };
    await storeBaseline(models, finisher, next, before);
  }
  return models.sweep.update({
    where: { id },
    data: {
      status: finisher ? 'finished' : 'expired',
      endedAt: time,
      result: decision.result,
      cleanRuns: sum(decision.episodes.map((row) => row.clean)),
      decision: JSON.stringify(decision),
      mailDueAt: config.smtpUrl ? now() : null,
    },
  });
}

/** Grades the sweep's open runs as cut short, and decides it once. With no caller, it has expired. */
async function endSweep(services: SweepServices, sweep: Sweep, caller: Caller | null): Promise<Sweep> {
  const { db } = services;
  const work = (models: Models, time: Micros) => decide(services, models, time, sweep.id, caller);
  let ended: Sweep | null = null;
  // A run may start while the others are graded, but each slot only once.
  while (!ended) {
    const open = await db.all<LiveRunRow>(sql`SELECT * FROM "LiveRun" WHERE "sweepId" = ${sweep.id}`);
    for (const run of open) await gradeLiveRun(services, run.id, null);
    ended = await (caller ? writeAs(db, caller, sweep.accountId, work) : db.write(sweep.accountId, work));
  }
  void services.mailer.sendDue();
  return ended;
}

export async function finishSweep(services: SweepServices, caller: Caller, id: string): Promise<SweepView> {
  const sweep = await getSweepToDrive(services.db, caller, id);
  return sweepFor(
    services,
    caller,
    sweep.status === 'open' ? await endSweep(services, sweep, caller) : sweep,
  );
}

export async function endExpiredSweeps(services: SweepServices & { stopping: AbortSignal }): Promise<void> {
  const expired = await services.db.read((models) =>
    models.sweep.findMany({
      where: { status: 'open', expiresAt: { lte: now() } },
      orderBy: { expiresAt: 'asc' },
      take: 20,
    }),
  );
  await forEachUntil(services.stopping, expired, (sweep) => endSweep(services, sweep, null));
}
