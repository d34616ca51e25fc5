import { toDate } from '../../../lib/time.ts';
import type { Plan } from '../../../modules/accounts/plans.ts';
import type { Usage } from '../../../modules/accounts/usage.ts';
import { builder } from '../builder.ts';
import { SubscriptionStatusEnum } from './enums.ts';

export const PlanType = builder.objectRef<Plan>('Plan').implement({
  description: 'A quota of runs at a price.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Its name in the catalog, such as `developer`.' }),
    name: t.exposeString('name', { description: 'Its display name.' }),
    runQuota: t.exposeInt('runQuota', {
      nullable: true,
      description: 'Runs in each pool. Null is unmetered.',
    }),
    monthlyPriceUsd: t.exposeFloat('monthlyPriceUsd', {
      nullable: true,
      description: 'Null is by agreement.',
    }),
  }),
});

export const UsageType = builder.objectRef<Usage & { agentId: string | null }>('Usage').implement({
  description: "The meter of the pool of runs that an account's agents share.",
  fields: (t) => ({
    agentId: t.exposeID('agentId', {
      nullable: true,
      description: 'The agent that it was read through, if any.',
    }),
    runsUsed: t.exposeInt('runsUsed', { description: 'Runs charged to the current pool.' }),
    runQuota: t.exposeInt('runQuota', {
      nullable: true,
      description: 'The size of the pool. Null is unmetered.',
    }),
    freeRunLimit: t.exposeInt('runQuota', { nullable: true, description: 'Another name for `runQuota`.' }),
    runsRemaining: t.exposeInt('runsRemaining', {
      nullable: true,
      description: 'Runs left. Null is unmetered.',
    }),
    subscriptionStatus: t.expose('subscriptionStatus', {
      type: SubscriptionStatusEnum,
      description: 'Trial or active.',
    }),
    plan: t.expose('plan', { type: PlanType, description: "The account's plan." }),
    resetsAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When the pool is next refilled. Null for a trial.',
      resolve: ({ resetsAt }) => (resetsAt === null ? null : toDate(resetsAt)),
    }),
  }),
});

builder.queryField('plans', (t) =>
  t.field({
    type: [PlanType],
    description: 'The plan catalog. Needs no credential.',
    extensions: { listSize: 10 },
    resolve: (_root, _args, { session }) => session.services.plans.plans,
  }),
);
