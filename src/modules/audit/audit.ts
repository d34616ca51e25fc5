import { idOrNone, newId } from '../../lib/ids.ts';
import { findPage, type PageArgs } from '../../lib/paging.ts';
import type { Micros } from '../../lib/time.ts';
import type { WithDatabase } from '../../storage/database.ts';
import type { Models } from '../../storage/driver.ts';
import type { Prisma } from '../../storage/generated/sqlite/client.ts';
import { type Caller, requireOwner } from '../auth/caller.ts';
import { reachFilter } from '../auth/reach.ts';

export const AUDIT_ACTIONS = {
  ACCOUNT_CREATED: 'The account was created.',
  OWNER_KEY_ROTATED: 'The owner key was replaced.',
  PLAN_CHANGED: 'The plan or quota was switched or granted.',
  AGENT_REGISTERED: 'An agent was registered.',
  AGENT_UPDATED: "An agent's name, contact, version, contract or harmless tools changed.",
  AGENT_VERIFIED: 'An agent was verified.',
  AGENT_KEY_ROTATED: "An agent's key was replaced.",
  AGENT_DELETED: 'An agent was deleted.',
  POLICY_CHANGED: "The severities that block an agent's runs changed.",
  BASELINE_RECORDED: "A label's first baseline was recorded.",
  BASELINE_REPLACED: "A label's baseline was replaced.",
  PACK_PUSHED: "A pack of the account's, or one given to it, was pushed.",
  PACK_REMOVED: "A pack of the account's, or one given to it, was removed.",
  PACK_GIVEN: 'The operator gave the account a pack.',
  PACK_WITHDRAWN: 'The operator took a pack back.',
} as const;

export type AuditAction = keyof typeof AUDIT_ACTIONS;
export type Changes = Record<string, { from: unknown; to: unknown }>;
export type Actor = Pick<Caller, 'role' | 'account' | 'agentId'>;

interface NewEvent {
  accountId: string;
  agentId?: string | null;
  action: AuditAction;
  changes?: Changes;
}

/** Call it in the transaction that makes the change, so that the trail misses nothing. */
export async function recordEvent(models: Models, time: Micros, actor: Actor, event: NewEvent) {
  const { accountId, agentId = null, action, changes = {} } = event;
  await models.auditEvent.create({
    data: {
      id: newId('evt'),
      accountId,
      agentId,
      action,
      actorRole: actor.role,
      actorId: actor.agentId ?? actor.account?.id ?? null,
      changes: JSON.stringify(changes),
      createdAt: time,
    },
  });
}

/** The fields of `after` that differ from `before`. */
export function changesBetween<Row extends object>(before: Partial<Row>, after: Partial<Row>): Changes {
  return Object.fromEntries(
    Object.entries(after)
      .map(([field, to]) => [field, { from: before[field as keyof Row] ?? null, to }] as const)
      .filter(([, { from, to }]) => JSON.stringify(from) !== JSON.stringify(to)),
  );
}

interface AuditFilter {
  accountId?: string | null | undefined;
  agentId?: string | null | undefined;
  action?: AuditAction | null | undefined;
}

export function pageAuditEvents(
  { db }: WithDatabase,
  caller: Caller,
  args: AuditFilter & PageArgs,
  selection?: Pick<Prisma.AuditEventFindManyArgs, 'include'>,
) {
  requireOwner(caller, 'read the audit trail');
  const { accountId, agentId, action } = args;
  const filter = {
    ...(accountId != null && { accountId: idOrNone(accountId) }),
    ...(agentId != null && { agentId: idOrNone(agentId) }),
    ...(action && { action }),
  };
  return findPage(args, ({ where, ...query }) =>
    db.read((models) =>
      models.auditEvent.findMany({
        ...selection,
        ...query,
        where: { AND: [reachFilter(caller), filter, where] },
      }),
    ),
  );
}
