import { allOf, Sql, sql } from '../../storage/sql.ts';
import type { Caller } from './caller.ts';

/** The columns in which a table says whose each row is. */
interface Ownership {
  account: string;
  agent?: string;
}

export const ACCOUNTS: Ownership = { account: 'id' };
export const AGENTS: Ownership = { account: 'accountId', agent: 'id' };
export const OF_AN_ACCOUNT: Ownership = { account: 'accountId' };
const OF_AN_AGENT: Ownership = { account: 'accountId', agent: 'agentId' };

/** The tenant rule: the values that a row must have for the caller to reach it, widest first. */
function requiredValues({ account, agentId }: Caller, table: Ownership): [column: string, value: string][] {
  if (!account) return [];
  const ofAccount: [string, string] = [table.account, account.id];
  return agentId && table.agent ? [ofAccount, [table.agent, agentId]] : [ofAccount];
}

export const mayReach = (caller: Caller, row: object, table = OF_AN_AGENT) =>
  requiredValues(caller, table).every(([column, value]) => Reflect.get(row, column) === value);

/** For Prisma's `where`. */
export const reachFilter = (caller: Caller, table = OF_AN_AGENT) =>
  Object.fromEntries(requiredValues(caller, table));

/** For Prisma's `where`: an account reaches its own packs, and those that it has been given. */
export const packsOf = (accountId: string) => ({ OR: [{ accountId }, { grants: { some: { accountId } } }] });

/** For SQL. An agent implies its account, and naming both would let a planner pick the wider index. */
export const reachCondition = (caller: Caller, alias: string, table = OF_AN_AGENT): Sql =>
  allOf(
    requiredValues(caller, table)
      .slice(-1)
      .map(([column, value]) => sql`${new Sql(`${alias}."${column}"`)} = ${value}`),
  );
