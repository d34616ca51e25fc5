import { readPolicy } from '../../../core/verdict/policy.ts';
import { toDate } from '../../../lib/time.ts';
import { getAccount } from '../../../modules/accounts/accounts.ts';
import { usageOf } from '../../../modules/accounts/usage.ts';
import {
  type AgentStatus,
  DATA_RIGHTS,
  harmlessToolsOf,
  MODE,
  pageAgents,
  selectAgent,
} from '../../../modules/agents/agents.ts';
import type { Agent } from '../../../storage/generated/sqlite/client.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { AccountType } from './account.ts';
import { connectionOf, nodeSelection, pageArgs } from './connection.ts';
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

export const AgentType = builder.prismaObject('Agent', {
  description: 'An AI agent that a team tests in its own CI.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Starts with `agt_`.' }),
    name: t.exposeString('name', { description: "Unique among the account's agents." }),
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
    contactEmail: t.exposeString('contactEmail', {
      nullable: true,
      description: 'Who is mailed when a report is ready.',
    }),
    agentVersion: t.exposeString('agentVersion', {
      description: 'The label for runs that give none of their own.',
    }),
    contractVersion: t.expose('contractVersion', {
      type: ContractVersionEnum,
      description: 'Its wire contract.',
    }),
    blockOn: t.field({
      type: [SeverityEnum],
      description: 'The severities that turn a FAIL into a BLOCK.',
      resolve: ({ blockOn }) => readPolicy(blockOn),
    }),
    harmlessTools: t.stringList({
      description: 'Its own tools, whose calls cost no WARN.',
      resolve: harmlessToolsOf,
    }),
    runCount: t.exposeInt('runCount', { description: 'How many verdicts it has.' }),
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
    accountId: t.exposeID('accountId', { description: "Its account's id." }),
    account: t.relation('account', {
      type: AccountType,
      description: 'Its account.',
      // For an agent that was loaded without it. The plugin's own fallback would go by id alone.
      resolve: (_query, agent, _args, context) => accountOf(agent, context),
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
  agent: t.prismaField({
    type: AgentType,
    nullable: true,
    description: 'One agent.',
    args: { id: t.arg.id({ required: true, description: "The agent's id." }) },
    resolve: (query, _root, { id }, { session }) => selectAgent(session.services, session.caller, id, query),
  }),
  agents: t.field({
    type: AgentConnection,
    description: "The caller's agents.",
    args: {
      ...pageArgs(t.arg),
      accountId: t.arg.id({ description: "Only this account's. For the operator." }),
    },
    resolve: (_root, args, context, info) =>
      pageAgents(context.session.services, context.session.caller, args, nodeSelection(context, info)),
  }),
}));
