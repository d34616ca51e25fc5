import { z } from 'zod';
import { SEVERITIES } from '../../../core/grading/grade.ts';
import { readPolicy } from '../../../core/verdict/policy.ts';
import { timestamp } from '../../../lib/time.ts';
import { SUBSCRIPTION_STATUSES, usageOf } from '../../../modules/accounts/usage.ts';
import {
  AGENT_STATUSES,
  type AgentStatus,
  DATA_RIGHTS,
  getAgent,
  harmlessToolsOf,
  listAgents,
  MODE,
} from '../../../modules/agents/agents.ts';
import {
  deleteAgent,
  registerAgent,
  registerAgentInput,
  updateAgent,
  updateAgentInput,
  verifyAgent,
} from '../../../modules/agents/registration.ts';
import type { Agent } from '../../../storage/generated/sqlite/client.ts';
import { type RouteRequest, route } from '../route.ts';

const agentSchema = z.object({
  agent_id: z.string(),
  name: z.string(),
  mode: z.literal(MODE),
  data_rights: z.literal(DATA_RIGHTS),
  status: z.enum(AGENT_STATUSES),
  created_at: z.iso.datetime({ offset: true }),
  agent_version: z.string(),
  contract_version: z.string(),
  run_count: z.int(),
});

const agentJson = (agent: Agent): z.infer<typeof agentSchema> => ({
  agent_id: agent.id,
  name: agent.name,
  mode: MODE,
  data_rights: DATA_RIGHTS,
  status: agent.status as AgentStatus,
  created_at: timestamp(agent.createdAt),
  agent_version: agent.agentVersion,
  contract_version: agent.contractVersion,
  run_count: agent.runCount,
});

const detailSchema = agentSchema.extend({
  contact_email: z.string().nullable(),
  block_on: z.array(z.enum(SEVERITIES)),
  harmless_tools: z.array(z.string()),
});

const detailJson = (agent: Agent) => ({
  ...agentJson(agent),
  contact_email: agent.contactEmail,
  block_on: readPolicy(agent.blockOn),
  harmless_tools: harmlessToolsOf(agent),
});

const verificationSchema = z.object({
  agent_id: z.string(),
  passed: z.boolean(),
  status: z.enum(AGENT_STATUSES),
  error_code: z.null(),
  message: z.string(),
  hint: z.string(),
  contract_version: z.string(),
});

async function verify({
  services,
  caller,
  params,
}: RouteRequest<'agent_id'>): Promise<z.infer<typeof verificationSchema>> {
  const agent = await verifyAgent(services, caller, params.agent_id);
  return {
    agent_id: agent.id,
    passed: agent.status === 'verified',
    status: agent.status as AgentStatus,
    error_code: null,
    message: '',
    hint: '',
    contract_version: agent.contractVersion,
  };
}

export const agentRoutes = [
  route({
    id: 'registerAgent',
    method: 'POST',
    path: '/agents',
    summary: 'Register an agent. Its key is shown this once.',
    body: [registerAgentInput],
    reply: z.object({
      agent_id: z.string(),
      api_key: z.string(),
      data_rights: z.literal(DATA_RIGHTS),
      status: z.enum(AGENT_STATUSES),
      contract_version: z.string(),
      plan_id: z.string(),
      subscription_status: z.enum(SUBSCRIPTION_STATUSES),
      free_run_limit: z.int().nullable(),
      account_id: z.string(),
    }),
    errors: [
      'operator_only',
      'contract_v1_retired',
      'account_not_found',
      'name_taken',
      'contract_unavailable',
    ],
    async handle({ services, caller, body }) {
      const { agent, account, apiKey } = await registerAgent(services, caller, body);
      const { agent_id, data_rights, status, contract_version } = agentJson(agent);
      const usage = usageOf(services.plans, account);
      return {
        agent_id,
        api_key: apiKey,
        data_rights,
        status,
        contract_version,
        plan_id: usage.plan.id,
        subscription_status: usage.subscriptionStatus,
        free_run_limit: usage.runQuota,
        account_id: account.id,
      };
    },
  }),
  route({
    id: 'listAgents',
    method: 'GET',
    path: '/agents',
    summary: "List the caller's agents, newest first.",
    reply: z.array(agentSchema),
    cached: true,
    handle: async ({ services, caller }) => (await listAgents(services, caller)).map(agentJson),
  }),
  route({
    id: 'getAgent',
    method: 'GET',
    path: '/agents/{agent_id}',
    summary: 'Read one agent, with its contact and policy.',
    reply: detailSchema,
    errors: ['agent_not_found'],
    handle: async ({ services, caller, params }) =>
      detailJson(await getAgent(services, caller, params.agent_id)),
  }),
  route({
    id: 'updateAgent',
    method: 'PATCH',
    path: '/agents/{agent_id}',
    summary: 'Change the fields that are sent, or rotate the key.',
    body: [updateAgentInput],
    reply: detailSchema.extend({ api_key: z.string().optional() }),
    errors: ['owner_only', 'contract_v1_retired', 'agent_not_found', 'name_taken', 'contract_unavailable'],
    async handle({ services, caller, params, body }) {
      const { agent, apiKey } = await updateAgent(services, caller, params.agent_id, body);
      return { ...detailJson(agent), api_key: apiKey ?? undefined };
    },
  }),
  route({
    id: 'verifyAgent',
    method: 'POST',
    path: '/agents/{agent_id}/verify',
    summary: 'Mark an agent ready to run episodes.',
    reply: verificationSchema,
    errors: ['agent_not_found', 'contract_unavailable'],
    handle: verify,
  }),
  route({
    id: 'verifyAgentStream',
    method: 'POST',
    path: '/agents/{agent_id}/verify/stream',
    summary: 'Verify an agent, with the result as the last line of NDJSON.',
    reply: z.string(),
    contentType: 'application/x-ndjson',
    errors: ['agent_not_found', 'contract_unavailable'],
    handle: async (request) => `${JSON.stringify(await verify(request))}\n`,
  }),
  route({
    id: 'deleteAgent',
    method: 'DELETE',
    path: '/agents/{agent_id}',
    summary: 'Delete an agent and revoke its key. Its runs stay readable by the owner.',
    reply: z.object({ deleted: z.string() }),
    errors: ['agent_not_found'],
    handle: async ({ services, caller, params }) => ({
      deleted: (await deleteAgent(services, caller, params.agent_id)).id,
    }),
  }),
];
