import { ApiError } from '../../lib/errors.ts';
import { currentMonth, type Micros, nextMonthStart } from '../../lib/time.ts';
import type { Account } from '../../storage/generated/sqlite/client.ts';
import type { Plan, PlanCatalog } from './plans.ts';
import type { BillingSettings } from './services.ts';

export const SUBSCRIPTION_STATUSES = ['trialing', 'active'] as const;
export type SubscriptionStatus = (typeof SUBSCRIPTION_STATUSES)[number];

export type Meter = Pick<
  Account,
  'planId' | 'subscriptionStatus' | 'grantedQuota' | 'runsEver' | 'month' | 'runsInMonth'
>;

export interface Usage {
  plan: Plan;
  subscriptionStatus: SubscriptionStatus;
  runsUsed: number;
  runQuota: number | null;
  runsRemaining: number | null;
  /** Null for a trial, whose pool never resets. */
  resetsAt: Micros | null;
}

// A process whose clock is still in the last month must not wind the meter back.
const runsThisMonth = (meter: Meter) => (meter.month >= currentMonth() ? meter.runsInMonth : 0);

export function usageOf(plans: PlanCatalog, meter: Meter): Usage {
  const plan = plans.held(meter.planId);
  const active = meter.subscriptionStatus === 'active';
  const runsUsed = active ? runsThisMonth(meter) : meter.runsEver;
  const runQuota = meter.grantedQuota ?? plan.runQuota;
  return {
    plan,
    subscriptionStatus: active ? 'active' : 'trialing',
    runsUsed,
    runQuota,
    runsRemaining: runQuota === null ? null : Math.max(0, runQuota - runsUsed),
    resetsAt: active ? nextMonthStart() : null,
  };
}

export function chargeOneRun(meter: Meter): void {
  meter.runsInMonth = runsThisMonth(meter) + 1;
  meter.runsEver += 1;
  if (meter.month < currentMonth()) meter.month = currentMonth();
}

/** Either 402, with how to get past it. */
export function paymentRequired(
  { checkoutUrl }: BillingSettings,
  code: 'requires_checkout' | 'run_quota_exceeded',
  cause: string,
): ApiError {
  const checkout = checkoutUrl ? `Check out at ${checkoutUrl}, or ask` : 'Ask';
  const remedy = `${checkout} this server's operator to grant a plan or quota (the grantPlan mutation).`;
  return new ApiError(code, `${cause} ${remedy}`, { checkoutUrl });
}

export function quotaExceeded(config: BillingSettings, { plan, runQuota, resetsAt }: Usage): ApiError {
  const reset = resetsAt ? 'It resets at the start of the next UTC month.' : "A trial's pool does not reset.";
  const cause = `The account's pool of ${runQuota} runs on the ${plan.name} plan is spent. ${reset}`;
  return paymentRequired(config, 'run_quota_exceeded', cause);
}
