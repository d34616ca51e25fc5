import { groupBy } from '../../lib/group-by.ts';
import { idOrNone } from '../../lib/ids.ts';
import { type Page, type PageArgs, type PageWindow, pageOf, pageWindow } from '../../lib/paging.ts';
import { label } from '../../lib/validation.ts';
import type { Services } from '../../server/services.ts';
import type { Baseline } from '../../storage/generated/sqlite/client.ts';
import { allOf, Sql, sql } from '../../storage/sql.ts';
import { type Caller, reachableAgents } from '../auth/caller.ts';
import { headColumns, type SweepHead } from './sweep.ts';

export interface LabelPageArgs extends PageArgs {
  label?: string | null | undefined;
}

export interface Listed {
  Sweep: SweepHead;
  Baseline: Baseline;
}

const COLUMNS = { Sweep: headColumns('r'), Baseline: sql`r.*` };

/** One page and a row more for each reachable agent `a` that `agents` picks, newest first. */
function newestOfEach(
  { db }: Services,
  caller: Caller,
  table: keyof Listed,
  agents: Sql[],
  wanted: LabelPageArgs['label'],
  { size, after }: PageWindow,
): Sql {
  const conditions = [sql`x."agentId" = a."id"`];
  if (wanted != null) conditions.push(sql`x."label" = ${label.safeParse(wanted).data ?? ''}`);
  if (after) {
    const { createdAt, id } = after;
    conditions.push(sql`x."createdAt" <= ${createdAt} AND (x."createdAt" < ${createdAt} OR x."id" < ${id})`);
  }
  const newest = sql`${new Sql(`"${table}"`)} x WHERE ${allOf(conditions)} ORDER BY x."createdAt" DESC LIMIT ${size + 1}`;
  return sql`
    SELECT ${COLUMNS[table]} FROM "Agent" a ${db.dialect.lateral(table, 'r', 'x', newest)}
    WHERE ${allOf([...reachableAgents(caller), ...agents])} ORDER BY r."createdAt" DESC, r."id" DESC`;
}

/** The sweeps of one agent or, with none named, of all that the caller can reach. */
export async function pageSweeps(
  services: Services,
  caller: Caller,
  args: LabelPageArgs & { agentId?: string | null | undefined },
): Promise<Page<SweepHead>> {
  const window = pageWindow(args);
  const { agentId } = args;
  const agents = agentId == null ? [] : [sql`a."id" = ${idOrNone(agentId)}`];
  const newest = newestOfEach(services, caller, 'Sweep', agents, args.label, window);
  return pageOf(await services.db.all<SweepHead>(sql`${newest} LIMIT ${window.size + 1}`), window);
}

/** The same page of each of several agents, in one statement. */
export async function pageOfEachAgent<Table extends keyof Listed>(
  services: Services,
  caller: Caller,
  table: Table,
  agentIds: readonly string[],
  args: LabelPageArgs,
): Promise<Page<Listed[Table]>[]> {
  const window = pageWindow(args);
  const agents = [sql`a."id" ${services.db.dialect.among([...new Set(agentIds)])}`];
  const rows = await services.db.all<Listed[Table]>(
    newestOfEach(services, caller, table, agents, args.label, window),
  );
  const rowsOf = groupBy(rows, (row) => row.agentId);
  return agentIds.map((id) => pageOf(rowsOf.get(id) ?? [], window));
}
