import { ApiError, invalidField } from '../../lib/errors.ts';
import { idOrNone, isId } from '../../lib/ids.ts';
import { findPage, type PageArgs } from '../../lib/paging.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database, WithDatabase } from '../../storage/database.ts';
import type { Agent, Prisma } from '../../storage/generated/sqlite/client.ts';
import type { SqlRow } from '../../storage/sql.ts';
import { sql } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';
import { AGENTS, mayReach, reachFilter } from '../auth/reach.ts';

export const AGENT_STATUSES = ['unverified', 'verified'] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

/** The only connection mode, and the only data rights, that the contract has. */
export const MODE = 'ci' as const;
export const DATA_RIGHTS = 'owned' as const;

/** The agent, and the salt of its account's episode aliases. */
export type AgentWithSalt = Agent & { aliasSalt: string };

const lookUpAgent = batchedLookup(
  async (db, ids) => {
    const rows = await db.all<SqlRow<AgentWithSalt>>(sql`
      SELECT a.*, c."aliasSalt" FROM "Agent" a JOIN "Account" c ON c."id" = a."accountId"
      WHERE a."id" ${db.dialect.among(ids)}`);
    return rows.map(
      (row): AgentWithSalt => ({
        ...row,
        createdAt: BigInt(row.createdAt),
        deletedAt: BigInt(row.deletedAt),
      }),
    );
  },
  (agent) => agent.id,
);

/**
 * For the hot paths: every request that asks at one moment shares a statement. A deleted agent's runs stay
 * readable, so their readers pass `orDeleted`.
 */
export async function findAgent(
  { db }: WithDatabase,
  caller: Caller,
  id: string,
  { orDeleted = false } = {},
) {
  const agent = isId(id) ? await lookUpAgent(db, id) : undefined;
  if (!agent || !mayReach(caller, agent, AGENTS)) return null;
  return agent.deletedAt && !orDeleted ? null : agent;
}

export async function getAgent(
  services: WithDatabase,
  caller: Caller,
  id: string,
  options?: { orDeleted: boolean },
) {
  const agent = await findAgent(services, caller, id, options);
  if (!agent) throw new ApiError('agent_not_found');
  return agent;
}

export const harmlessToolsOf = (agent: Agent): string[] => JSON.parse(agent.harmlessTools);

/** The agent's settings that bear on a grade. They are stored with each trace, so that a replay has them too. */
export function gradingSettingsOf(agent: Agent): { harmlessTools?: string[] } {
  const harmlessTools = harmlessToolsOf(agent);
  return harmlessTools.length > 0 ? { harmlessTools } : {};
}

export const findGradingSettings = async (db: Database, agentId: string) =>
  gradingSettingsOf((await lookUpAgent(db, agentId)) as Agent);

/** The agent that a request is about: the one it names, or the one whose key it holds. */
export function namedOrOwnAgent(caller: Caller, agentId: string | null | undefined): string {
  const id = agentId ?? caller.agentId;
  if (id === null) throw invalidField('agentId', 'is required with an owner or operator key');
  return id;
}

/** The relations to load with it. */
type Selection = Pick<Prisma.AgentFindManyArgs, 'include'>;

const living = (caller: Caller, ...conditions: Prisma.AgentWhereInput[]) => ({
  AND: [reachFilter(caller, AGENTS), { deletedAt: 0 }, ...conditions],
});

export function selectAgent({ db }: WithDatabase, caller: Caller, id: string, selection: Selection) {
  return db.read((models) =>
    models.agent.findFirst({ ...selection, where: living(caller, { id: idOrNone(id) }) }),
  );
}

export function listAgents({ db }: WithDatabase, caller: Caller): Promise<Agent[]> {
  return db.read((models) =>
    models.agent.findMany({ where: living(caller), orderBy: [{ createdAt: 'desc' }, { id: 'desc' }] }),
  );
}

export function pageAgents(
  { db }: WithDatabase,
  caller: Caller,
  args: PageArgs & { accountId?: string | null },
  selection?: Selection,
) {
  const { accountId } = args;
  const ofAccount = accountId == null ? {} : { accountId: idOrNone(accountId) };
  return findPage(args, ({ where, ...query }) =>
    db.read((models) =>
      models.agent.findMany({ ...selection, ...query, where: living(caller, ofAccount, where) }),
    ),
  );
}
