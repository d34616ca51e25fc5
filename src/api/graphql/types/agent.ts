import { readPolicy } from '../../../core/verdict/policy.ts';
import { toDate } from '../../../lib/time.ts';
import { getAccount } from '../../../modules/accounts/accounts.ts';
import { usageOf } from '../../../modules/accounts/usage.ts';
import {
  type AgentStatus,
  DATA_RIGHTS,
  findAgent,
  MODE,
  pageAgents,
} from '../../../modules/agents/agents.ts';
import type { Agent } from '../../../storage/generated/sqlite/client.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { AccountType } from './account.ts';
import { connectionOf, pageArgs } from './connection.ts';
import {
  AgentModeEnum,
  AgentStatusEnum,
  ContractVersionEnum,
  DataRightsEnum,
  SeverityEnum,
} from './enums.ts';
import { PlanType, UsageType } from './plan.ts';

const accountOf = (agent: Agent, { session }: Context) =>
  getAccount(session.services, session.caller, agent.accountId);

const usageThrough = async (agent: Agent, context: Context) => ({
  ...usageOf(context.session.services.plans, await accountOf(agent, context)),
  agentId: agent.id,
});

// Features load the rows, already scoped to the caller. The plugin's `expose` and `relation` would load
// them again by id alone, so these fields resolve from the row instead.
export const AgentType = builder.prismaObject('Agent', {
  description: 'An AI agent that a team tests in its own CI.',
  fields: (t) => ({
    id: t.id({ description: 'Starts with `agt_`.', resolve: ({ id }) => id }),
    name: t.string({ description: "Unique among the account's agents.", resolve: ({ name }) => name }),
    mode: t.field({ type: AgentModeEnum, description: 'How it is connected.', resolve: () => MODE }),
    dataRights: t.field({
      type: DataRightsEnum,
      description: 'Who owns its runs.',
      resolve: () => DATA_RIGHTS,
    }),
    status: t.field({
      type: AgentStatusEnum,
      description: 'Whether it may run episodes.',
      resolve: ({ status }) => status as AgentStatus,
    }),
    contactEmail: t.string({
      nullable: true,
      description: 'Who is mailed when a report is ready.',
      resolve: ({ contactEmail }) => contactEmail,
    }),
    agentVersion: t.string({
      description: 'The label for runs that give none of their own.',
      resolve: ({ agentVersion }) => agentVersion,
    }),
    contractVersion: t.field({
      type: ContractVersionEnum,
      description: 'Its wire contract.',
      resolve: ({ contractVersion }) => contractVersion,
    }),
    blockOn: t.field({
      type: [SeverityEnum],
      description: 'The severities that turn a FAIL into a BLOCK.',
      resolve: ({ blockOn }) => readPolicy(blockOn),
    }),
    runCount: t.int({ description: 'How many verdicts it has.', resolve: ({ runCount }) => runCount }),
    createdAt: t.field({
      type: 'DateTime',
      description: 'When it was registered.',
      resolve: ({ createdAt }) => toDate(createdAt),
    }),
    deletedAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When it was deleted. A deleted agent is reached only through what it left behind.',
      resolve: ({ deletedAt }) => (deletedAt ? toDate(deletedAt) : null),
    }),
    accountId: t.id({ description: "Its account's id.", resolve: ({ accountId }) => accountId }),
    account: t.field({
      type: AccountType,
      description: 'Its account.',
      resolve: (agent, _args, context) => accountOf(agent, context),
    }),
    usage: t.field({
      type: UsageType,
      description: "The meter of its account's pool.",
      resolve: (agent, _args, context) => usageThrough(agent, context),
    }),
    plan: t.field({
      type: PlanType,
      description: "Its account's plan.",
      resolve: async (agent, _args, context) => (await usageThrough(agent, context)).plan,
    }),
  }),
});

const AgentConnection = connectionOf<Agent>('Agent', AgentType, (agent) => agent);

builder.queryFields((t) => ({
  agent: t.field({
    type: AgentType,
    nullable: true,
    description: 'One agent.',
    args: { id: t.arg.id({ required: true, description: "The agent's id." }) },
    resolve: (_root, { id }, { session }) => findAgent(session.services, session.caller, id),
  }),
  agents: t.field({
    type: AgentConnection,
    description: "The caller's agents.",
    args: {
      ...pageArgs(t.arg),
      accountId: t.arg.id({ description: "Only this account's. For the operator." }),
    },
    resolve: (_root, args, { session }) => pageAgents(session.services, session.caller, args),
  }),
}));
