import type { Role } from '../../../core/verdict/mask.ts';
import { toDate } from '../../../lib/time.ts';
import { AUDIT_ACTIONS, type AuditAction, pageAuditEvents } from '../../../modules/audit/audit.ts';
import type { AuditEvent } from '../../../storage/generated/sqlite/client.ts';
import { builder, describedEnum } from '../builder.ts';
import { AgentType } from './agent.ts';
import { connectionOf, nodeSelection, pageArgs } from './connection.ts';
import { RoleEnum } from './enums.ts';

const AuditActionEnum = describedEnum<AuditAction>('AuditAction', 'What was done.', AUDIT_ACTIONS);

const AuditEventType = builder.prismaObject('AuditEvent', {
  description: 'One change to an account or an agent.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Starts with `evt_`.' }),
    action: t.field({
      type: AuditActionEnum,
      description: 'What was done.',
      resolve: ({ action }) => action as AuditAction,
    }),
    actorRole: t.field({
      type: RoleEnum,
      description: 'The kind of key that did it.',
      resolve: ({ actorRole }) => actorRole as Role,
    }),
    actorId: t.exposeID('actorId', {
      nullable: true,
      description: 'The agent or account whose key did it. Null for the operator.',
    }),
    accountId: t.exposeID('accountId', { description: 'The account that it was done in.' }),
    agent: t.relation('agent', {
      type: AgentType,
      nullable: true,
      description: 'The agent that it was done to, if any, even if since deleted.',
    }),
    changes: t.field({
      type: 'JSONObject',
      description: 'Each field that changed, as `{from, to}`. Never a key.',
      resolve: ({ changes }) => JSON.parse(changes),
    }),
    createdAt: t.field({
      type: 'DateTime',
      description: 'When it was done.',
      resolve: ({ createdAt }) => toDate(createdAt),
    }),
  }),
});

const AuditEventConnection = connectionOf<AuditEvent>('AuditEvent', AuditEventType, (event) => event);

builder.queryField('auditEvents', (t) =>
  t.field({
    type: AuditEventConnection,
    description: 'The audit trail. Owner or operator.',
    args: {
      accountId: t.arg.id({ description: "Only this account's. For the operator." }),
      agentId: t.arg.id({ description: 'Only what was done to this agent.' }),
      action: t.arg({ type: AuditActionEnum, description: 'Only this action.' }),
      ...pageArgs(t.arg),
    },
    resolve: (_root, args, context, info) =>
      pageAuditEvents(context.session.services, context.session.caller, args, nodeSelection(context, info)),
  }),
);
