import type { GateEpisode } from '../../core/gate/decision.ts';
import { groupBy } from '../../lib/group-by.ts';
import { idOrNone } from '../../lib/ids.ts';
import { type Page, type PageArgs, type PageWindow, pageOf, pageWindow } from '../../lib/paging.ts';
import type { Micros } from '../../lib/time.ts';
import { label } from '../../lib/validation.ts';
import type { WithDatabase } from '../../storage/database.ts';
import type { Baseline } from '../../storage/generated/sqlite/client.ts';
import type { SqlRow } from '../../storage/sql.ts';
import { allOf, Sql, sql } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';
import { AGENTS, reachCondition } from '../auth/reach.ts';
import type { VerdictServices } from '../runs/verdicts.ts';
import type { SweepHead } from './rows.ts';
import { headColumns } from './rows.ts';
import type { SweepView } from './view.ts';
import { sweepFor } from './view.ts';

export interface LabelPageArgs extends PageArgs {
  label?: string | null | undefined;
}

export interface BaselineView {
  /** The id of the sweep that was recorded last. */
  id: string;
  label: string;
  createdAt: Micros;
  episodeCount(): number;
}

interface Listed {
  Sweep: SqlRow<SweepHead>;
  Baseline: SqlRow<Baseline>;
}

const COLUMNS = { Sweep: headColumns('r'), Baseline: sql`r.*` };

/** One page and a row more for each reachable agent `a` that `agents` picks, newest first. */
function newestOfEach(
  { db }: WithDatabase,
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
    WHERE ${allOf([reachCondition(caller, 'a', AGENTS), ...agents])} ORDER BY r."createdAt" DESC, r."id" DESC`;
}

/** The sweeps of one agent or, with none named, of all that the caller can reach. */
export async function pageSweeps(
  services: VerdictServices,
  caller: Caller,
  args: LabelPageArgs & { agentId?: string | null | undefined },
): Promise<Page<SweepView>> {
  const window = pageWindow(args);
  const { agentId } = args;
  const agents = agentId == null ? [] : [sql`a."id" = ${idOrNone(agentId)}`];
  const newest = newestOfEach(services, caller, 'Sweep', agents, args.label, window);
  const rows = await services.db.all<Listed['Sweep']>(sql`${newest} LIMIT ${window.size + 1}`);
  return pageOf(
    rows.map((row) => sweepFor(services, caller, row)),
    window,
  );
}

/** The same page of each of several agents, in one statement. */
async function pageOfEachAgent<Table extends keyof Listed, View>(
  services: VerdictServices,
  caller: Caller,
  table: Table,
  agentIds: readonly string[],
  args: LabelPageArgs,
  viewOf: (row: Listed[Table]) => View,
): Promise<Page<View>[]> {
  const window = pageWindow(args);
  const agents = [sql`a."id" ${services.db.dialect.among([...new Set(agentIds)])}`];
  const rows = await services.db.all<Listed[Table]>(
    newestOfEach(services, caller, table, agents, args.label, window),
  );
  const rowsOf = groupBy(rows, (row) => row.agentId);
  return agentIds.map((id) => pageOf(rowsOf.get(id)?.map(viewOf) ?? [], window));
}

export const pageSweepsOfEach = (
  services: VerdictServices,
  caller: Caller,
  agentIds: readonly string[],
  args: LabelPageArgs,
) => pageOfEachAgent(services, caller, 'Sweep', agentIds, args, (row) => sweepFor(services, caller, row));

const baselineView = ({ id, label, createdAt, episodes }: Listed['Baseline']): BaselineView => ({
  id,
  label,
  createdAt,
  episodeCount: () => (JSON.parse(episodes) as GateEpisode[]).length,
});

export const pageBaselinesOfEach = (
  services: VerdictServices,
  caller: Caller,
  agentIds: readonly string[],
  args: LabelPageArgs,
) => pageOfEachAgent(services, caller, 'Baseline', agentIds, args, baselineView);
