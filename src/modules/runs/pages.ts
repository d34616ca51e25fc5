import type { Viewer } from '../../core/verdict/mask.ts';
import { episodeColumn } from '../../core/verdict/mask.ts';
import type { Verdict, VerdictRow } from '../../core/verdict/verdict.ts';
import { groupBy } from '../../lib/group-by.ts';
import { isId } from '../../lib/ids.ts';
import { type Page, type PageArgs, type PageWindow, pageOf, pageWindow } from '../../lib/paging.ts';
import { allOf, columnList, Sql, sql } from '../../storage/sql.ts';
import { getAgent } from '../agents/agents.ts';
import type { Caller } from '../auth/caller.ts';
import { AGENTS, reachCondition } from '../auth/reach.ts';
import { checkFilter, type VerdictFilter } from './filter.ts';
import { beforeCursor, needsOutcomeIndex, rangesOf } from './index-ranges.ts';
import type { VerdictServices } from './verdicts.ts';
import { viewRun } from './verdicts.ts';

const COLUMNS = [
  'id',
  'agentId',
  'agentVersion',
  'tier',
  'rewardVersion',
  'outcome',
  'witnessed',
  'variant',
  'createdAt',
  'detail',
] satisfies (keyof VerdictRow)[];

const columnLists = { x: columnList(COLUMNS, 'x.'), r: columnList(COLUMNS, 'r.') };

/** What `verdictFor` reads of a run for this viewer. */
const verdictColumns = (viewer: Viewer, alias: keyof typeof columnLists) =>
  new Sql(`${columnLists[alias]}, ${alias}."${episodeColumn(viewer)}"`);

export interface VerdictPageArgs extends PageArgs {
  filter?: VerdictFilter | null | undefined;
}

const verdictPage = (
  services: VerdictServices,
  caller: Caller,
  rows: VerdictRow[],
  window: PageWindow,
): Page<Verdict> => {
  const page = pageOf(rows, window);
  return { ...page, nodes: page.nodes.map((row) => viewRun(services, caller, row)) };
};

/** The verdicts of one agent or, with none named, of all that the caller can reach. */
export async function pageVerdicts(
  services: VerdictServices,
  caller: Caller,
  agentId: string | null,
  args: VerdictPageArgs,
) {
  const window = pageWindow(args);
  const filter = checkFilter(args.filter ?? {});
  const limit = window.size + 1;
  const ownAgent = agentId === null || agentId === caller.agentId;
  if (!ownAgent && !isId(agentId)) return verdictPage(services, caller, [], window);

  if (caller.account && ownAgent && !needsOutcomeIndex(filter)) {
    const rows = await services.db.allBatched<VerdictRow>(sql`
      SELECT ${verdictColumns(caller, 'x')} FROM "Run" x WHERE ${reachCondition(caller, 'x')}
      AND x."createdAt" >= ${filter.since} AND ${beforeCursor(caller, filter, window)}
      ORDER BY x."createdAt" DESC LIMIT ${limit}`);
    return verdictPage(
      services,
      caller,
      rows.sort((a, b) => b.createdAt - a.createdAt),
      window,
    );
  }

  const agents = allOf([
    reachCondition(caller, 'a', AGENTS),
    sql`a."runCount" > 0`,
    ...(ownAgent ? [] : [sql`a."id" = ${agentId}`]),
  ]);
  const { pagePerAgent, floor } = await rangesOf(services, caller, filter, window);
  const pages = (agentId ?? caller.agentId) ? pagePerAgent() : pagePerAgent(floor(agents));
  const rows = await services.db.all<VerdictRow>(sql`
    SELECT ${verdictColumns(caller, 'r')} FROM "Agent" a ${pages}
    WHERE ${agents} ORDER BY r."createdAt" DESC, r."id" DESC LIMIT ${limit}`);
  return verdictPage(services, caller, rows, window);
}

/** As `pageVerdicts`, but an agent out of reach is `agent_not_found` and not an empty page. */
export async function pageAgentVerdicts(
  services: VerdictServices,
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
  services: VerdictServices,
  caller: Caller,
  agentIds: readonly string[],
  args: VerdictPageArgs,
): Promise<Page<Verdict>[]> {
  const window = pageWindow(args);
  const agents = [
    reachCondition(caller, 'a', AGENTS),
    sql`a."id" ${services.db.dialect.among([...new Set(agentIds)])}`,
  ];
  const ranges = await rangesOf(services, caller, checkFilter(args.filter ?? {}), window);
  const rows = await services.db.all<VerdictRow>(sql`
    SELECT ${verdictColumns(caller, 'r')} FROM "Agent" a ${ranges.pagePerAgent()}
    WHERE ${allOf(agents)} ORDER BY r."createdAt" DESC`);
  const rowsOf = groupBy(rows, (row) => row.agentId);
  return agentIds.map((id) => verdictPage(services, caller, rowsOf.get(id) ?? [], window));
}

/** The verdicts of an account, or of one of its agents, from just after a time and oldest first. */
export async function verdictsAfter(
  services: VerdictServices,
  caller: Caller,
  { accountId, agentId }: { accountId: string; agentId: string | null },
  time: number,
  limit: number,
) {
  const rows = await services.db.all<VerdictRow>(sql`
    SELECT ${verdictColumns(caller, 'x')} FROM "Run" x WHERE ${reachCondition(caller, 'x')}
    AND ${agentId ? sql`x."agentId" = ${agentId}` : sql`x."accountId" = ${accountId}`}
    AND x."createdAt" > ${time} ORDER BY x."createdAt" LIMIT ${limit}`);
  return rows.map((row) => viewRun(services, caller, row));
}
