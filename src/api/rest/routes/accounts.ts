import { z } from 'zod';
import { createAccount, createAccountInput, getAccount } from '../../../modules/accounts/accounts.ts';
import { switchPlanInput } from '../../../modules/accounts/plan-changes.ts';
import { catalogFile } from '../../../modules/accounts/plans.ts';
import { SUBSCRIPTION_STATUSES, type Usage, usageOf } from '../../../modules/accounts/usage.ts';
import { DATA_RIGHTS, getAgent } from '../../../modules/agents/agents.ts';
import { switchPlan } from '../../../modules/agents/registration.ts';
import { type RouteRequest, route } from '../route.ts';

const subscription = {
  plan: z.object({ id: z.string(), name: z.string() }),
  subscription_status: z.enum(SUBSCRIPTION_STATUSES),
};

const subscriptionJson = ({ plan, subscriptionStatus }: Usage) => ({
  plan: { id: plan.id, name: plan.name },
  subscription_status: subscriptionStatus,
});

const planStateSchema = z.object({
  agent_id: z.string(),
  ...subscription,
  effective_data_rights: z.literal(DATA_RIGHTS),
});

const planState = (agentId: string, usage: Usage): z.infer<typeof planStateSchema> => ({
  agent_id: agentId,
  ...subscriptionJson(usage),
  effective_data_rights: DATA_RIGHTS,
});

async function agentUsage({ services, caller, params }: RouteRequest<'agent_id'>): Promise<Usage> {
  const { accountId } = await getAgent(services, caller, params.agent_id);
  return usageOf(services.plans, await getAccount(services, caller, accountId));
}

export const accountRoutes = [
  route({
    id: 'createAccount',
    method: 'POST',
    path: '/accounts',
    summary: 'Create an account, as the operator. Its owner key is shown this once.',
    body: [createAccountInput],
    reply: z.object({
      account_id: z.string(),
      owner_key: z.string(),
      name: z.string(),
      plan_id: z.string(),
      subscription_status: z.enum(SUBSCRIPTION_STATUSES),
    }),
    errors: ['operator_only', 'unknown_plan'],
    async handle({ services, caller, body }) {
      const { account, ownerKey } = await createAccount(services, caller, body);
      return {
        account_id: account.id,
        owner_key: ownerKey,
        name: account.name,
        plan_id: account.planId,
        subscription_status: usageOf(services.plans, account).subscriptionStatus,
      };
    },
  }),
  route({
    id: 'listPlans',
    method: 'GET',
    path: '/plans',
    summary: 'The plan catalog.',
    public: true,
    reply: catalogFile,
    handle: ({ services }) => ({
      plans: services.plans.plans.map(({ id, name, runQuota, monthlyPriceUsd }) => ({
        id,
        name,
        run_quota: runQuota,
        monthly_price_usd: monthlyPriceUsd,
      })),
    }),
  }),
  route({
    id: 'getUsage',
    method: 'GET',
    path: '/agents/{agent_id}/usage',
    summary: "The meter of the pool that the agent shares with its account's other agents.",
    reply: z.object({
      agent_id: z.string(),
      runs_used: z.int(),
      run_quota: z.int().nullable(),
      free_run_limit: z.int().nullable(),
      runs_remaining: z.int().nullable(),
      ...subscription,
    }),
    errors: ['agent_not_found'],
    cached: true,
    async handle(request) {
      const usage = await agentUsage(request);
      return {
        agent_id: request.params.agent_id,
        runs_used: usage.runsUsed,
        run_quota: usage.runQuota,
        free_run_limit: usage.runQuota,
        runs_remaining: usage.runsRemaining,
        ...subscriptionJson(usage),
      };
    },
  }),
  route({
    id: 'getPlan',
    method: 'GET',
    path: '/agents/{agent_id}/plan',
    summary: "The plan of the agent's account.",
    reply: planStateSchema,
    errors: ['agent_not_found'],
    handle: async (request) => planState(request.params.agent_id, await agentUsage(request)),
  }),
  route({
    id: 'switchPlan',
    method: 'POST',
    path: '/agents/{agent_id}/plan',
    summary: 'Switch to a plan that costs no more and allows no more.',
    body: [switchPlanInput],
    reply: planStateSchema,
    errors: ['agent_not_found', 'unknown_plan', 'requires_checkout'],
    handle: async ({ services, caller, params, body }) =>
      planState(
        params.agent_id,
        usageOf(services.plans, await switchPlan(services, caller, params.agent_id, body)),
      ),
  }),
];
