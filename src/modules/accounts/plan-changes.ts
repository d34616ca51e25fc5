import { z } from 'zod';
import { invalidField } from '../../lib/errors.ts';
import { parse } from '../../lib/validation.ts';
import type { Account } from '../../storage/generated/sqlite/client.ts';
import { changesBetween, recordEvent } from '../audit/audit.ts';
import { type Caller, requireOperator, requireWriter } from '../auth/caller.ts';
import { writeAs } from '../auth/write-as.ts';
import { getAccount } from './accounts.ts';
import { quota } from './plans.ts';
import type { AccountServices } from './services.ts';
import { paymentRequired, usageOf } from './usage.ts';

export const switchPlanInput = z.strictObject({ planId: z.string() });
const grantPlanInput = z.strictObject({ planId: z.string().nullish(), runQuota: quota.nullish() });

type Terms = Partial<Pick<Account, 'planId' | 'grantedQuota' | 'subscriptionStatus'>>;

function changeTerms(
  { db }: AccountServices,
  caller: Caller,
  accountId: string,
  decide: (account: Account) => Terms,
) {
  return writeAs(db, caller, accountId, async (models, time) => {
    const account = await models.account.findUniqueOrThrow({ where: { id: accountId } });
    const terms = decide(account);
    const changes = changesBetween(account, terms);
    if (Object.keys(changes).length === 0) return account;
    await recordEvent(models, time, caller, { accountId, action: 'PLAN_CHANGED', changes });
    return models.account.update({ where: { id: accountId }, data: terms });
  });
}

/** A null quota or price has no upper bound. */
const exceeds = (wanted: number | null, held: number | null) => (wanted ?? Infinity) > (held ?? Infinity);

/** Free only where it raises neither price nor quota. The operator's switch is a grant. */
export async function switchAccountPlan(
  services: AccountServices,
  caller: Caller,
  accountId: string,
  input: unknown,
) {
  requireWriter(caller);
  await getAccount(services, caller, accountId);
  const wanted = services.plans.offered(parse(switchPlanInput, input).planId);
  return changeTerms(services, caller, accountId, (account) => {
    if (wanted.id === account.planId) return {};
    const terms = { planId: wanted.id, grantedQuota: null };
    const { plan, runQuota } = usageOf(services.plans, account);
    if (!exceeds(wanted.monthlyPriceUsd, plan.monthlyPriceUsd) && !exceeds(wanted.runQuota, runQuota))
      return terms;
    if (caller.role === 'operator') return { ...terms, subscriptionStatus: 'active' };
    const cause = `Moving from ${plan.name} to ${wanted.name} raises the price or the quota.`;
    throw paymentRequired(services.config, 'requires_checkout', cause);
  });
}

export async function grantPlan(
  services: AccountServices,
  caller: Caller,
  accountId: string,
  input: unknown,
) {
  requireOperator(caller);
  requireWriter(caller);
  await getAccount(services, caller, accountId);
  const { planId, runQuota } = parse(grantPlanInput, input);
  if (planId == null && runQuota == null) throw invalidField('planId', 'give a plan, a run quota or both');
  const plan = planId == null ? {} : { planId: services.plans.offered(planId).id };
  return changeTerms(services, caller, accountId, () => ({
    ...plan,
    grantedQuota: runQuota ?? null,
    subscriptionStatus: 'active',
  }));
}
