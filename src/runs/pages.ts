import { getAgent } from '../agents/agents.ts';
import { realEpisodeId } from '../analytics/episode-ids.ts';
import { type Caller, reachableAgents } from '../auth/caller.ts';
import { isId } from '../ids.ts';
import { type Page, type PageArgs, type PageWindow, pageOf, pageWindow } from '../paging.ts';
import type { Services } from '../services.ts';
import { allOf, columnList, Sql, sql } from '../storage/sql.ts';
import { type CheckedFilter, checkFilter, labelConditions, type VerdictFilter } from './filter.ts';
import { outcomeKeys } from './outcome.ts';
import { VERDICT_COLUMNS, type Verdict, type VerdictRow, verdictFor } from './verdict.ts';

export interface VerdictPageArgs extends PageArgs {
  filter?: VerdictFilter | null | undefined;
}

const EVERY_OUTCOME = outcomeKeys({});
const columnsOf = (alias: string) => new Sql(columnList([...VERDICT_COLUMNS], `${alias}.`));
const [X_COLUMNS, R_COLUMNS] = [columnsOf('x'), columnsOf('r')];

const needsOutcomeIndex = ({ outcomes, episodeId, agentVersion }: CheckedFilter) =>
  outcomes !== null || episodeId !== null || agentVersion !== null;

/** Times are unique within an account, so only the operator's pages ever need the id to break a tie. */
function timeConditions(caller: Caller, { since, until }: CheckedFilter, { after }: PageWindow): Sql {
  const tied = after !== null && caller.account === null;
  const before = Math.min(until, after ? after.createdAt + Number(tied) : until);
  const range = sql`x."createdAt" >= ${since} AND x."createdAt" < ${before}`;
  return tied ? sql`${range} AND (x."createdAt" < ${after.createdAt} OR x."id" < ${after.id})` : range;
}

/**
 * One page and a row more for each agent `a`, as `r`. With a filter, it takes that many from the index
 * for each matching outcome and merges them, so that a rare match costs no more than a common one.
 */
async function pagePerAgent(services: Services, caller: Caller, filter: CheckedFilter, window: PageWindow) {
  const { dialect } = services.db;
  const limit = window.size + 1;
  const conditions = [sql`x."agentId" = a."id"`, timeConditions(caller, filter, window)];
  const newest = () => sql`"Run" x WHERE ${allOf(conditions)} ORDER BY x."createdAt" DESC LIMIT ${limit}`;
  if (!needsOutcomeIndex(filter)) return dialect.lateral('Run', 'r', 'x', newest());

  conditions.push(sql`x."outcome" = o.value`, ...labelConditions(caller, filter));
  if (filter.episodeId !== null && caller.account) {
    conditions.push(sql`x."episodeId" = ${await realEpisodeId(services, caller.account, filter.episodeId)}`);
  }
  const outcomes = dialect.valuesTable('o', filter.outcomes ?? EVERY_OUTCOME);
  const merged = sql`${outcomes} ${dialect.lateral('Run', 'p', 'x', newest())} ORDER BY p."createdAt" DESC LIMIT ${limit}`;
  return dialect.lateral('Run', 'r', 'p', merged);
}

const verdictPage = (caller: Caller, rows: VerdictRow[], window: PageWindow): Page<Verdict> => {
  const page = pageOf(rows, window);
  return { ...page, nodes: page.nodes.map((row) => verdictFor(caller, row)) };
};

/** The verdicts of one agent or, with none named, of all that the caller can reach. */
export async function pageVerdicts(
  services: Services,
  caller: Caller,
  agentId: string | null,
  args: VerdictPageArgs,
) {
  const window = pageWindow(args);
  const filter = checkFilter(args.filter ?? {});
  const limit = window.size + 1;
  const ownAgent = agentId === null || agentId === caller.agentId;
  if (!ownAgent && !isId(agentId)) return verdictPage(caller, [], window);

  let statement: Sql;
  if (caller.account && ownAgent && !needsOutcomeIndex(filter)) {
    const own = caller.agentId
      ? sql`x."agentId" = ${caller.agentId}`
      : sql`x."accountId" = ${caller.account.id}`;
    statement = sql`
      SELECT ${X_COLUMNS} FROM "Run" x WHERE ${own} AND ${timeConditions(caller, filter, window)}
      ORDER BY x."createdAt" DESC LIMIT ${limit}`;
  } else {
    const agents = [...reachableAgents(caller), ...(ownAgent ? [] : [sql`a."id" = ${agentId}`])];
    statement = sql`
      SELECT ${R_COLUMNS} FROM "Agent" a ${await pagePerAgent(services, caller, filter, window)}
      WHERE ${allOf(agents)} ORDER BY r."createdAt" DESC, r."id" DESC LIMIT ${limit}`;
  }
  return verdictPage(caller, await services.db.all<VerdictRow>(statement), window);
}

/** As `pageVerdicts`, but an agent out of reach is `agent_not_found` and not an empty page. */
export async function pageAgentVerdicts(
  services: Services,
  caller: Caller,
  agentId: string,
  args: VerdictPageArgs,
) {
  const page = await pageVerdicts(services, caller, agentId, args);
  if (page.nodes.length === 0) await getAgent(services, caller, agentId, { orDeleted: true });
  return page;
}

/** The same page of each of several agents, in one statement. */
export async function pageVerdictsOfEach(
  services: Services,
  caller: Caller,
  agentIds: readonly string[],
  args: VerdictPageArgs,
): Promise<Page<Verdict>[]> {
  const window = pageWindow(args);
  const agents = [
    ...reachableAgents(caller),
    sql`a."id" ${services.db.dialect.among([...new Set(agentIds)])}`,
  ];
  const rows = await services.db.all<VerdictRow>(sql`
    SELECT ${R_COLUMNS} FROM "Agent" a ${await pagePerAgent(services, caller, checkFilter(args.filter ?? {}), window)}
    WHERE ${allOf(agents)} ORDER BY r."createdAt" DESC`);
  const rowsOf = new Map(agentIds.map((id) => [id, [] as VerdictRow[]]));
  for (const row of rows) rowsOf.get(row.agentId)?.push(row);
  return agentIds.map((id) => verdictPage(caller, rowsOf.get(id) ?? [], window));
}

/** An account's verdicts from just after a time, oldest first, as far as the caller can reach them. */
export async function verdictsAfter(
  { db }: Services,
  caller: Caller,
  accountId: string,
  time: number,
  limit: number,
) {
  const own = caller.agentId ? sql`x."agentId" = ${caller.agentId}` : sql`x."accountId" = ${accountId}`;
  const rows = await db.all<VerdictRow>(sql`
    SELECT ${X_COLUMNS} FROM "Run" x WHERE ${own} AND x."createdAt" > ${time} ORDER BY x."createdAt" LIMIT ${limit}`);
  return rows.map((row) => verdictFor(caller, row));
}
