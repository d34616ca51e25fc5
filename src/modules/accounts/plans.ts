import { readFileSync } from 'node:fs';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { ApiError, SetupError } from '../../lib/errors.ts';
import { label, name, parse } from '../../lib/validation.ts';

export interface Plan {
  id: string;
  name: string;
  /** Null is unmetered. */
  runQuota: number | null;
  /** Null is by agreement with the operator. */
  monthlyPriceUsd: number | null;
}

export const UNMETERED: Plan = { id: 'unmetered', name: 'Unmetered', runQuota: null, monthlyPriceUsd: null };

const BUILT_IN: Plan[] = [
  { id: 'developer', name: 'Developer', runQuota: 100, monthlyPriceUsd: 0 },
  { id: 'team', name: 'Team', runQuota: 10_000, monthlyPriceUsd: 200 },
  { id: 'enterprise', name: 'Enterprise', runQuota: 250_000, monthlyPriceUsd: 2000 },
  UNMETERED,
];

export const quota = z.int32().min(0);

/** A catalog file has the shape of the reply to GET /plans. */
export const catalogFile = z.strictObject({
  plans: z
    .array(
      z.strictObject({
        id: label,
        name,
        run_quota: quota.nullable(),
        monthly_price_usd: z.number().min(0).nullable(),
      }),
    )
    .min(1)
    .refine(
      (plans) => new Set(plans.map((plan) => plan.id)).size === plans.length,
      'two plans have the same id',
    ),
});

function readCatalog(file: string): Plan[] {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
    return parse(catalogFile, parseYaml(text), 'the file').plans.map((plan) => ({
      id: plan.id,
      name: plan.name,
      runQuota: plan.run_quota,
      monthlyPriceUsd: plan.monthly_price_usd,
    }));
  } catch (error) {
    throw new SetupError(`IRONHIDE_PLANS: ${file}: ${(error as Error).message}`);
  }
}

export class PlanCatalog {
  readonly plans: Plan[];
  /** What a new account starts its trial on. */
  readonly starter: Plan;

  constructor(file: string | undefined) {
    this.plans = file ? readCatalog(file) : BUILT_IN;
    this.starter = this.plans[0] as Plan;
  }

  offered(id: string): Plan {
    const plan = this.plans.find((candidate) => candidate.id === id);
    if (plan) return plan;
    const known = this.plans.map((candidate) => candidate.id).join(', ');
    throw new ApiError('unknown_plan', `That plan is not in the catalog, which has: ${known}.`);
  }

  /** The local account keeps its plan under any catalog. */
  find(id: string): Plan | undefined {
    return this.plans.find((plan) => plan.id === id) ?? (id === UNMETERED.id ? UNMETERED : undefined);
  }

  /** A plan that only another process's catalog has allows no runs here. */
  held(id: string): Plan {
    return this.find(id) ?? { id, name: id, runQuota: 0, monthlyPriceUsd: null };
  }
}
