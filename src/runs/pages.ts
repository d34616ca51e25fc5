import { getAgent } from '../agents/agents.ts';
import { realEpisodeId } from '../analytics/episode-ids.ts';
import { type Caller, reachableAgents } from '../auth/caller.ts';
import { isId } from '../ids.ts';
import { type Page, type PageArgs, type PageWindow, pageOf, pageWindow } from '../paging.ts';
import type { Services } from '../services.ts';
import { allOf, columnList, Sql, sql } from '../storage/sql.ts';
import type { Micros } from '../time.ts';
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
function beforeCursor(caller: Caller, { until }: CheckedFilter, { after }: PageWindow): Sql {
  const tied = after !== null && caller.account === null;
  const before = sql`x."createdAt" < ${Math.min(until, after ? after.createdAt + Number(tied) : until)}`;
  return tied ? sql`${before} AND (x."createdAt" < ${after.createdAt} OR x."id" < ${after.id})` : before;
}

/** The key of agent `a` and outcome `o` in the narrowest index that the filter can use. */
async function outcomeLane(
  services: Services,
  { account }: Caller,
  { episodeId, agentVersion }: CheckedFilter,
) {
  const [indexed, wanted] = [sql`x."agentId" || x."outcome"`, sql`a."id" || o.value`];
  if (episodeId !== null) {
    const realId = account ? await realEpisodeId(services, account, episodeId) : episodeId;
    return sql`${indexed} || x."episodeId" = ${wanted} || ${realId}`;
  }
  if (agentVersion !== null) return sql`${indexed} || x."agentVersion" = ${wanted} || ${agentVersion}`;
  return sql`${indexed} = ${wanted}`;
}

/**
 * The runs of agent `a` that match, as lanes that an index holds in order of time: one lane with no filter,
 * and otherwise one for each outcome. Merging the heads of the lanes makes a rare match as cheap as a common one.
 */
async function lanesOf(services: Services, caller: Caller, filter: CheckedFilter, window: PageWindow) {
  const { dialect } = services.db;
  const byOutcome = needsOutcomeIndex(filter);
  const conditions = [
    byOutcome ? await outcomeLane(services, caller, filter) : sql`x."agentId" = a."id"`,
    ...labelConditions(caller, filter),
    beforeCursor(caller, filter, window),
  ];
  const outcomes = dialect.valuesTable('o', filter.outcomes ?? EVERY_OUTCOME);
  const lane = (since: Sql | Micros, limit: number) =>
    sql`"Run" x WHERE ${allOf(conditions)} AND x."createdAt" >= ${since} ORDER BY x."createdAt" DESC LIMIT ${limit}`;
  const limit = window.size + 1;

  return {
    /** One page and a row more for each agent, as `r`. */
    pagePerAgent(since: Sql | Micros = filter.since): Sql {
      if (!byOutcome) return dialect.lateral('Run', 'r', 'x', lane(since, limit));
      const lanes = sql`${outcomes} ${dialect.lateral('Run', 'p', 'x', lane(since, limit))}`;
      return dialect.lateral('Run', 'r', 'p', sql`${lanes} ORDER BY p."createdAt" DESC LIMIT ${limit}`);
    },
    /** The time at which the lanes' newest runs alone fill the page, so that nothing older need be read. */
    floor: (agents: Sql) => sql`
      COALESCE((
        SELECT COALESCE((SELECT x."createdAt" FROM ${lane(filter.since, 1)}), ${filter.since}) AS "head"
        FROM "Agent" a ${byOutcome ? sql`CROSS JOIN ${outcomes}` : sql``} WHERE ${agents}
        ORDER BY "head" DESC LIMIT 1 OFFSET ${window.size}
      ), ${filter.since})`,
  };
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
      SELECT ${X_COLUMNS} FROM "Run" x
      WHERE ${own} AND x."createdAt" >= ${filter.since} AND ${beforeCursor(caller, filter, window)}
      ORDER BY x."createdAt" DESC LIMIT ${limit}`;
  } else {
    const agents = allOf([
      ...reachableAgents(caller),
      sql`a."runCount" > 0`,
      ...(ownAgent ? [] : [sql`a."id" = ${agentId}`]),
    ]);
    const { pagePerAgent, floor } = await lanesOf(services, caller, filter, window);
    const pages = (agentId ?? caller.agentId) ? pagePerAgent() : pagePerAgent(floor(agents));
    statement = sql`
      SELECT ${R_COLUMNS} FROM "Agent" a ${pages}
      WHERE ${agents} ORDER BY r."createdAt" DESC, r."id" DESC LIMIT ${limit}`;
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
  const lanes = await lanesOf(services, caller, checkFilter(args.filter ?? {}), window);
  const rows = await services.db.all<VerdictRow>(sql`
    SELECT ${R_COLUMNS} FROM "Agent" a ${lanes.pagePerAgent()}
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
