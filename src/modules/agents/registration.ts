import { z } from 'zod';
import { readPolicy, severityList, storePolicy } from '../../core/verdict/policy.ts';
import { ApiError, invalidField } from '../../lib/errors.ts';
import { newId } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { Micros } from '../../lib/time.ts';
import { label, name, parse } from '../../lib/validation.ts';
import type { Models } from '../../storage/driver.ts';
import type { Agent } from '../../storage/generated/sqlite/client.ts';
import { getAccount } from '../accounts/accounts.ts';
import { switchAccountPlan } from '../accounts/plan-changes.ts';
import { type AuditAction, type Changes, changesBetween, recordEvent } from '../audit/audit.ts';
import { type Caller, requireOwner, requireWriter } from '../auth/caller.ts';
import { issueKey, revokeKey } from '../auth/keys.ts';
import { writeAs } from '../auth/write-as.ts';
import { getAgent, harmlessToolsOf, MODE } from './agents.ts';
import { CONTRACTS, requireChoosableContract, requireServedContract } from './contracts.ts';
import type { AgentServices } from './services.ts';

const optionalFields = {
  contactEmail: z
    .email({ pattern: z.regexes.html5Email })
    .max(254)
    .nullish()
    .describe('Who is mailed when a report is ready. Null is nobody.'),
  agentVersion: label.nullish().describe('Your label for its runs. A new agent has `v1`.'),
  contractVersion: z
    .enum(CONTRACTS)
    .nullish()
    .describe('A new agent has `v2`. A change undoes verification.'),
  blockOn: severityList.nullish().describe('The severities that turn a FAIL into a BLOCK.'),
  harmlessTools: z
    .array(name)
    .max(LIMITS.harmlessTools)
    .nullish()
    .describe(
      "The agent's own tools, such as `think`, whose calls cost no WARN. A secret that leaves through one still fails.",
    ),
};

export const registerAgentInput = z.strictObject({
  name,
  mode: z.literal(MODE),
  ...optionalFields,
  accountId: z.string().nullish().describe('The account to attach it to. For the operator.'),
});

export const updateAgentInput = z.strictObject({
  name: name.nullish(),
  ...optionalFields,
  rotateApiKey: z.boolean().nullish().describe('True replaces the key. The reply shows the new one, once.'),
});

// Sound without catching a constraint error: the account's lock is held.
async function requireFreeName(models: Models, accountId: string, name: string) {
  if (await models.agent.findFirst({ where: { accountId, name, deletedAt: 0 } })) {
    throw new ApiError('name_taken', `The account already has an agent named ${JSON.stringify(name)}.`);
  }
}

export async function registerAgent(services: AgentServices, caller: Caller, input: unknown) {
  requireWriter(caller);
  if (caller.role === 'agent') {
    throw new ApiError(
      'operator_only',
      "An agent's key cannot register agents. Use the account's owner key.",
    );
  }
  const given = parse(registerAgentInput, input);
  const fields = {
    name: given.name,
    contactEmail: given.contactEmail ?? null,
    agentVersion: given.agentVersion ?? 'v1',
    contractVersion: given.contractVersion ?? 'v2',
    blockOn: storePolicy(given.blockOn ?? []),
    harmlessTools: JSON.stringify(given.harmlessTools ?? []),
  };
  requireChoosableContract(services.config, caller, fields.contractVersion);
  const accountId = given.accountId ?? caller.account?.id ?? services.localAccount?.id;
  if (accountId === undefined) throw invalidField('accountId', 'is required with the operator key');
  const account = await getAccount(services, caller, accountId);

  return writeAs(services.db, caller, accountId, async (models, time) => {
    await requireFreeName(models, accountId, fields.name);
    const agentId = newId('agt');
    const agent = await models.agent.create({
      data: { ...fields, id: agentId, accountId, status: 'unverified', createdAt: time },
    });
    const changes = changesBetween(
      {},
      { ...fields, blockOn: readPolicy(fields.blockOn), harmlessTools: given.harmlessTools ?? null },
    );
    await recordEvent(models, time, caller, { accountId, agentId, action: 'AGENT_REGISTERED', changes });
    return { agent, account, apiKey: await issueKey(models, { accountId, agentId }) };
  });
}

interface Edit {
  models: Models;
  time: Micros;
  /** As it is under the lock. */
  agent: Agent;
  holder: { accountId: string; agentId: string };
  save(data: Partial<Agent>): Promise<Agent>;
  audit(action: AuditAction, changes?: Changes): Promise<void>;
}

async function editAgent<Result>(
  services: AgentServices,
  caller: Caller,
  id: string,
  work: (edit: Edit) => Promise<Result>,
) {
  requireWriter(caller);
  const holder = { accountId: (await getAgent(services, caller, id)).accountId, agentId: id };
  return writeAs(services.db, caller, holder.accountId, async (models, time) => {
    const agent = await models.agent.findFirst({ where: { id, deletedAt: 0 } });
    if (!agent) throw new ApiError('agent_not_found');
    return work({
      models,
      time,
      agent,
      holder,
      save: (data) => models.agent.update({ where: { id }, data }),
      audit: (action, changes) => recordEvent(models, time, caller, { ...holder, action, changes }),
    });
  });
}

export function updateAgent(services: AgentServices, caller: Caller, id: string, input: unknown) {
  return editAgent(services, caller, id, async ({ models, agent, holder, save, audit }) => {
    const given = parse(updateAgentInput, input);
    const fields = {
      name: given.name ?? agent.name,
      contactEmail: given.contactEmail === undefined ? agent.contactEmail : given.contactEmail,
      agentVersion: given.agentVersion ?? agent.agentVersion,
      contractVersion: given.contractVersion ?? agent.contractVersion,
    };
    const harmlessTools = given.harmlessTools ?? harmlessToolsOf(agent);
    const changes = changesBetween(
      { ...agent, harmlessTools: harmlessToolsOf(agent) },
      { ...fields, harmlessTools },
    );
    if (changes.contractVersion) requireChoosableContract(services.config, caller, fields.contractVersion);
    if (changes.name) await requireFreeName(models, agent.accountId, fields.name);
    if (Object.keys(changes).length > 0) await audit('AGENT_UPDATED', changes);

    const blockOn = given.blockOn ? storePolicy(given.blockOn) : agent.blockOn;
    if (blockOn !== agent.blockOn) {
      const [from, to] = [readPolicy(agent.blockOn), readPolicy(blockOn)];
      if (from.some((severity) => !to.includes(severity))) requireOwner(caller, "loosen an agent's policy");
      await audit('POLICY_CHANGED', { blockOn: { from, to } });
    }

    if (given.rotateApiKey) await audit('AGENT_KEY_ROTATED');
    return {
      agent: await save({
        ...fields,
        blockOn,
        harmlessTools: JSON.stringify(harmlessTools),
        status: changes.contractVersion ? 'unverified' : agent.status,
      }),
      apiKey: given.rotateApiKey ? await issueKey(models, holder) : null,
    };
  });
}

/** There is no endpoint to probe: the customer's CI runs the agent. */
export function verifyAgent(services: AgentServices, caller: Caller, id: string): Promise<Agent> {
  return editAgent(services, caller, id, async ({ agent, save, audit }) => {
    requireServedContract(services.config, agent.contractVersion);
    if (agent.status === 'verified') return agent;
    await audit('AGENT_VERIFIED');
    return save({ status: 'verified' });
  });
}

export function deleteAgent(services: AgentServices, caller: Caller, id: string): Promise<Agent> {
  return editAgent(services, caller, id, async ({ models, time, holder, save, audit }) => {
    await revokeKey(models, holder);
    await audit('AGENT_DELETED');
    return save({ deletedAt: BigInt(time) });
  });
}

/** An agent's plan is its account's. */
export async function switchPlan(services: AgentServices, caller: Caller, id: string, input: unknown) {
  requireWriter(caller);
  return switchAccountPlan(services, caller, (await getAgent(services, caller, id)).accountId, input);
}
