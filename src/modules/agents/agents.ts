import { ApiError, invalidField } from '../../lib/errors.ts';
import { idOrNone, isId } from '../../lib/ids.ts';
import { findPage, type PageArgs } from '../../lib/paging.ts';
import type { Services } from '../../server/services.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database } from '../../storage/database.ts';
import type { Agent } from '../../storage/generated/sqlite/client.ts';
import { sql } from '../../storage/sql.ts';
import { type Caller, mayReach } from '../auth/caller.ts';

export const AGENT_STATUSES = ['unverified', 'verified'] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

/** The only connection mode, and the only data rights, that the contract has. */
export const MODE = 'ci' as const;
export const DATA_RIGHTS = 'owned' as const;

/** The agent, and the salt of its account's episode aliases. */
export type AgentWithSalt = Agent & { aliasSalt: string };

export const agentLookup = (db: Database) =>
  batchedLookup(
    (ids) =>
      db.all<AgentWithSalt>(sql`
        SELECT a.*, c."aliasSalt" FROM "Agent" a JOIN "Account" c ON c."id" = a."accountId"
        WHERE a."id" ${db.dialect.among(ids)}`),
    (agent) => agent.id,
  );

/** A deleted agent's runs stay readable, so their readers pass `orDeleted`. */
export async function findAgent(services: Services, caller: Caller, id: string, { orDeleted = false } = {}) {
  const agent = isId(id) ? await services.lookUpAgent(id) : undefined;
  if (!agent || !mayReach(caller, { accountId: agent.accountId, agentId: id })) return null;
  return agent.deletedAt && !orDeleted ? null : agent;
}

export async function getAgent(
  services: Services,
  caller: Caller,
  id: string,
  options?: { orDeleted: boolean },
) {
  const agent = await findAgent(services, caller, id, options);
  if (!agent) throw new ApiError('agent_not_found');
  return agent;
}

/** The agent that a request is about: the one it names, or the one whose key it holds. */
export function namedOrOwnAgent(caller: Caller, agentId: string | null | undefined): string {
  const id = agentId ?? caller.agentId;
  if (id === null) throw invalidField('agentId', 'is required with an owner or operator key');
  return id;
}

const living = ({ account, agentId }: Caller) => ({
  deletedAt: 0,
  ...(account && { accountId: account.id }),
  ...(agentId && { id: agentId }),
});

export function listAgents({ db }: Services, caller: Caller): Promise<Agent[]> {
  return db.read((models) =>
    models.agent.findMany({ where: living(caller), orderBy: [{ createdAt: 'desc' }, { id: 'desc' }] }),
  );
}

export function pageAgents({ db }: Services, caller: Caller, args: PageArgs & { accountId?: string | null }) {
  const { accountId } = args;
  const ofAccount = accountId == null ? {} : { accountId: idOrNone(accountId) };
  return findPage(args, ({ where, ...query }) =>
    db.read((models) =>
      models.agent.findMany({ ...query, where: { AND: [living(caller), ofAccount, where] } }),
    ),
  );
}
