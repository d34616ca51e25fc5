import type { InputFieldBuilder } from '@pothos/core';
import { getAgent, MODE } from '../../../modules/agents/agents.ts';
import {
  deleteAgent,
  registerAgent,
  switchPlan,
  updateAgent,
  verifyAgent,
} from '../../../modules/agents/registration.ts';
import type { Agent } from '../../../storage/generated/sqlite/client.ts';
import { builder, type Types } from '../builder.ts';
import { AgentType } from './agent.ts';
import { AgentModeEnum, ContractVersionEnum, SeverityEnum } from './enums.ts';

function agentPayload<Extra extends object = object>(name: string, description: string) {
  const payload = builder.objectRef<{ agent: Agent } & Extra>(name);
  builder.objectType(payload, {
    description,
    fields: (t) => ({
      agent: t.field({
        type: AgentType,
        description: 'The agent, as it is now.',
        resolve: ({ agent }) => agent,
      }),
    }),
  });
  return payload;
}

function keyPayload(name: string, description: string) {
  const payload = agentPayload<{ apiKey: string }>(name, description);
  builder.objectField(payload, 'apiKey', (t) =>
    t.exposeString('apiKey', { description: 'The `wk_live_` key. This is its only showing.' }),
  );
  return payload;
}

const RegisterAgentPayload = keyPayload('RegisterAgentPayload', 'A new agent and its key.');
const RotateAgentKeyPayload = keyPayload('RotateAgentKeyPayload', 'An agent and its new key.');
const UpdateAgentPayload = agentPayload('UpdateAgentPayload', 'The result of an update.');
const DeleteAgentPayload = agentPayload('DeleteAgentPayload', 'The result of a deletion.');
const SwitchPlanPayload = agentPayload('SwitchPlanPayload', 'The result of a plan switch.');
const VerifyAgentPayload = agentPayload('VerifyAgentPayload', 'The result of a verification.');

builder.objectField(VerifyAgentPayload, 'passed', (t) =>
  t.boolean({
    description: 'Whether the agent may now run episodes.',
    resolve: ({ agent }) => agent.status === 'verified',
  }),
);

const settings = (t: InputFieldBuilder<Types, 'InputObject'>) => ({
  contactEmail: t.string({ description: 'Who is mailed when a report is ready. Null is nobody.' }),
  agentVersion: t.string({ description: 'Your label for its runs. A new agent has `v1`.' }),
  contractVersion: t.field({
    type: ContractVersionEnum,
    description: 'A new agent has V2. A change undoes verification.',
  }),
  blockOn: t.field({
    type: [SeverityEnum],
    description:
      "The severities that turn a FAIL into a BLOCK. The agent's own key can add one and cannot remove one.",
  }),
  harmlessTools: t.stringList({
    description:
      'Its own tools, such as `think`, whose calls cost no WARN. A secret that leaves through one still fails.',
  }),
});

const RegisterAgentInput = builder.inputType('RegisterAgentInput', {
  description: 'A new agent.',
  fields: (t) => ({
    name: t.string({ required: true, description: "Unique among the account's agents." }),
    mode: t.field({ type: AgentModeEnum, description: 'CI, the only mode, is the default.' }),
    accountId: t.id({ description: 'The account to attach it to. For the operator.' }),
    ...settings(t),
  }),
});

const UpdateAgentInput = builder.inputType('UpdateAgentInput', {
  description: 'Only the fields that are given change.',
  fields: (t) => ({
    agentId: t.id({ required: true, description: 'The agent to change.' }),
    name: t.string({ description: "Unique among the account's agents." }),
    ...settings(t),
  }),
});

builder.mutationFields((t) => {
  const agentId = () => t.arg.id({ required: true, description: "The agent's id." });
  return {
    registerAgent: t.field({
      type: RegisterAgentPayload,
      nullable: true,
      description: 'Registers an agent. Takes an owner key.',
      args: { input: t.arg({ type: RegisterAgentInput, required: true, description: 'The agent.' }) },
      resolve: (_root, { input }, { session }) =>
        registerAgent(session.services, session.caller, { ...input, mode: input.mode ?? MODE }),
    }),
    updateAgent: t.field({
      type: UpdateAgentPayload,
      nullable: true,
      description: "Changes an agent's settings or policy.",
      args: { input: t.arg({ type: UpdateAgentInput, required: true, description: 'The changes.' }) },
      resolve: (_root, { input: { agentId, ...changes } }, { session }) =>
        updateAgent(session.services, session.caller, agentId, changes),
    }),
    rotateAgentKey: t.field({
      type: RotateAgentKeyPayload,
      nullable: true,
      description: "Replaces an agent's key. The old key and its tokens stop working at once.",
      args: { agentId: agentId() },
      async resolve(_root, { agentId }, { session }) {
        const { agent, apiKey } = await updateAgent(session.services, session.caller, agentId, {
          rotateApiKey: true,
        });
        return { agent, apiKey: apiKey as string };
      },
    }),
    verifyAgent: t.field({
      type: VerifyAgentPayload,
      nullable: true,
      description: 'Marks an agent ready to run episodes.',
      args: { agentId: agentId() },
      resolve: async (_root, { agentId }, { session }) => ({
        agent: await verifyAgent(session.services, session.caller, agentId),
      }),
    }),
    deleteAgent: t.field({
      type: DeleteAgentPayload,
      nullable: true,
      description:
        "Revokes an agent's key and frees its name. Its runs stay readable by the owner, and stay charged.",
      args: { agentId: agentId() },
      resolve: async (_root, { agentId }, { session }) => ({
        agent: await deleteAgent(session.services, session.caller, agentId),
      }),
    }),
    switchPlan: t.field({
      type: SwitchPlanPayload,
      nullable: true,
      description: "Moves an agent's account to a plan that costs no more and allows no more.",
      args: { agentId: agentId(), planId: t.arg.id({ required: true, description: 'A plan from `plans`.' }) },
      async resolve(_root, { agentId, planId }, { session: { services, caller } }) {
        await switchPlan(services, caller, agentId, { planId });
        return { agent: await getAgent(services, caller, agentId, { orDeleted: true }) };
      },
    }),
  };
});
