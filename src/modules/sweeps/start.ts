import { z } from 'zod';
import { DEFAULT_BLOCK_ON, DEFAULT_LABEL, DEFAULT_SAMPLES } from '../../core/gate/decision.ts';
import { severityList, storePolicy } from '../../core/verdict/policy.ts';
import { invalidField } from '../../lib/errors.ts';
import { newId } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import { now, SECOND } from '../../lib/time.ts';
import { label, parse } from '../../lib/validation.ts';
import { plural } from '../../lib/wording.ts';
import type { Models } from '../../storage/driver.ts';
import { paymentRequired, usageOf } from '../accounts/usage.ts';
import { type Caller, requireOwner, requireWriter } from '../auth/caller.ts';
import { writeAs } from '../auth/write-as.ts';
import { packName } from '../catalog/pack-episode.ts';
import { reserveId, retryOf, senderOf } from '../idempotency/idempotency.ts';
import { accountOf, getReadyAgent, runnerFields } from '../runs/admission.ts';
import { planSweep } from './plan.ts';
import type { SweepServices } from './services.ts';
import type { SweepView } from './view.ts';
import { sweepFor } from './view.ts';

const sweepInput = z.strictObject({
  ...runnerFields,
  label: label.nullish(),
  pack: packName.nullish(),
  samples: z.int().min(1).max(LIMITS.sweepSamples).nullish(),
  blockOn: severityList.nullish(),
  advisory: z.boolean().nullish(),
  recordBaseline: z.boolean().nullish(),
  episodeIds: z.array(z.string()).min(1).max(LIMITS.sweepRuns).nullish(),
});

/** A pack's sweeps have labels of their own, so that they never meet another's baseline. */
function labelOf({ pack, label: given }: z.output<typeof sweepInput>): string {
  const chosen = given ?? DEFAULT_LABEL;
  if (pack == null) return chosen;
  return parse(label, `pack:${pack}${chosen === DEFAULT_LABEL ? '' : `:${chosen}`}`, 'label');
}

async function requireRoom(
  { plans, config }: SweepServices,
  models: Models,
  accountId: string,
  runs: number,
) {
  const { runsRemaining } = usageOf(
    plans,
    await models.account.findUniqueOrThrow({ where: { id: accountId } }),
  );
  if (runsRemaining === null || runs <= runsRemaining) return;
  const cause = `The sweep needs ${plural(runs, 'run')}, and the account's pool has ${runsRemaining} left. Nothing was started.`;
  throw paymentRequired(config, 'run_quota_exceeded', cause);
}

/** Fixes a sweep's terms. It charges nothing: each run is charged as it starts. */
export async function startSweep(
  services: SweepServices,
  caller: Caller,
  input: unknown,
  idempotencyKey?: string | null,
): Promise<SweepView> {
  requireWriter(caller);
  const given = parse(sweepInput, input);
  const agent = await getReadyAgent(services, caller, given.agentId);
  const plan = await planSweep(services, caller, accountOf(agent), given);
  const terms = {
    accountId: agent.accountId,
    agentId: agent.id,
    label: labelOf(given),
    samples: given.samples ?? DEFAULT_SAMPLES,
    blockOn: storePolicy(given.blockOn ?? DEFAULT_BLOCK_ON),
    advisory: given.advisory ?? false,
    recordBaseline: given.recordBaseline ?? false,
  };
  const plannedRuns = plan.episodes.length * terms.samples;
  if (plannedRuns > LIMITS.sweepRuns) {
    throw invalidField('samples', `gives ${plannedRuns} runs, and a sweep holds at most ${LIMITS.sweepRuns}`);
  }
  const retry = retryOf(senderOf(caller), idempotencyKey, [
    'sweep',
    terms,
    given.agentVersion,
    given.episodeIds,
  ]);
  const id = retry ? await reserveId(services.db, agent.accountId, retry, newId('swp')) : newId('swp');

  const sweep = await writeAs(services.db, caller, agent.accountId, async (models, time) => {
    const first = await models.sweep.findUnique({ where: { id } });
    if (first) return first;
    if (
      terms.recordBaseline &&
      (await models.baseline.count({ where: { agentId: agent.id, label: terms.label } }))
    ) {
      requireOwner(caller, "replace this label's baseline");
    }
    await requireRoom(services, models, agent.accountId, plannedRuns);
    return models.sweep.create({
      data: {
        ...terms,
        id,
        agentVersion: given.agentVersion ?? agent.agentVersion,
        byOwner: caller.role !== 'agent',
        plannedRuns,
        status: 'open',
        createdAt: time,
        expiresAt: now() + services.config.sweepTtlSeconds * SECOND,
        plan: JSON.stringify(plan),
      },
    });
  });
  return sweepFor(services, caller, sweep);
}
