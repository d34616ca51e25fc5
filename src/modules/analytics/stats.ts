import { SEVERITIES, type Severity } from '../../core/grading/grade.ts';
import { episodeColumn } from '../../core/verdict/mask.ts';
import { outcomeKeys, readOutcome } from '../../core/verdict/outcome.ts';
import { invalidField } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import { DAY, END_OF_TIME, toDate } from '../../lib/time.ts';
import type { WithDatabase } from '../../storage/database.ts';
import { allOf, type Dialect, joinSql, Sql, sql } from '../../storage/sql.ts';
import {
  type Axis,
  EVERY_ACCOUNT,
  grainWith,
  type RunRange,
  runsIn,
  type Scope,
} from '../../storage/tallies.ts';
import { getAgent } from '../agents/agents.ts';
import type { Caller } from '../auth/caller.ts';
import { type CheckedFilter, checkFilter, labelConditions, type VerdictFilter } from '../runs/filter.ts';
import { VerdictCounts } from './counts.ts';

export type Dimension = Axis | 'severity';

export interface StatsGroup {
  day: Date | null;
  agentVersion: string | null;
  episodeId: string | null;
  severity: Severity | null;
  counts: VerdictCounts;
}

export interface StatsQuery {
  agentId?: string | null | undefined;
  filter?: VerdictFilter | null | undefined;
  groupBy?: readonly Dimension[] | null | undefined;
}

interface CountRow {
  day?: number;
  version?: string;
  episode?: string;
  outcome: string;
  runs: number;
}

const AXES: Axis[] = ['day', 'version', 'episode'];
const MOST_COUNT_ROWS = LIMITS.statsRows * outcomeKeys({}).length;

const tooManyGroups = () =>
  invalidField('groupBy', `gives more than ${LIMITS.statsRows} groups. Narrow the filter or group by less.`);

/** Whole days come from the tallies. The odd hours at either end, and the newest runs, are counted one by one. */
function countingStatement(
  dialect: Dialect,
  caller: Caller,
  scope: Scope,
  filter: CheckedFilter,
  axes: Axis[],
): Sql {
  const { since, until, outcomes } = filter;
  const filtered = {
    day: since > 0 || until < END_OF_TIME,
    version: filter.agentVersion,
    episode: filter.episodeId,
  };
  const grain = grainWith(AXES.filter((axis) => axes.includes(axis) || filtered[axis]));
  const conditions = labelConditions(caller, filter);
  if (outcomes) conditions.push(sql`x."outcome" ${dialect.among(outcomes)}`);

  function count(day: string, runs: string, source: Sql): Sql {
    const columns = { day, version: 'x."agentVersion"', episode: `x."${episodeColumn(caller)}"` };
    const keys = [...axes.map((axis) => `${columns[axis]} AS "${axis}"`), 'x."outcome"'];
    return sql`
      SELECT ${new Sql([...keys, `${runs} AS "runs"`].join(', '))} FROM ${source} AND ${allOf(conditions)}
      GROUP BY ${new Sql(keys.map((_key, index) => index + 1).join(', '))}`;
  }
  const countRuns = (range: RunRange) =>
    count(`x."createdAt" / ${DAY}`, 'COUNT(*)', runsIn(dialect, scope, range));

  const [firstDay, endDay] = [Math.ceil(since / DAY), Math.floor(until / DAY)];
  if (firstDay >= endDay) return countRuns({ since, until });
  const tallies = sql`
    "RunTally" x WHERE x."scope" = ${scope.id} AND x."grain" = ${grain.name}
    AND ${grain.axes.includes('day') ? sql`x."day" >= ${firstDay} AND x."day" < ${endDay}` : sql`x."day" = 0`}`;
  const parts = [
    count('x."day"', 'SUM(x."runs")', tallies),
    countRuns({ since: firstDay * DAY, until: endDay * DAY, untallied: true }),
  ];
  if (since < firstDay * DAY) parts.push(countRuns({ since, until: firstDay * DAY }));
  if (until > endDay * DAY && until < END_OF_TIME) parts.push(countRuns({ since: endDay * DAY, until }));
  // One statement sees the tallies and their marks at one moment, so no run is counted twice or missed.
  return joinSql(parts, ' UNION ALL ');
}

async function scopeOf(services: WithDatabase, caller: Caller, agentId: string | null): Promise<Scope> {
  if (agentId === null)
    return caller.account ? { id: caller.account.id, accountId: caller.account.id } : EVERY_ACCOUNT;
  const agent = await getAgent(services, caller, agentId, { orDeleted: true });
  return { id: agent.id, accountId: agent.accountId };
}

/** Counts of verdicts, in all and by group. Groups are in the order of what the caller can see of them. */
export async function verdictStats(services: WithDatabase, caller: Caller, query: StatsQuery) {
  const filter = checkFilter(query.filter ?? {});
  const dimensions = query.groupBy ?? [];
  const axes = AXES.filter((axis) => dimensions.includes(axis));
  const scope = await scopeOf(services, caller, query.agentId ?? caller.agentId);
  const rows = await services.db.all<CountRow>(
    sql`${countingStatement(services.db.dialect, caller, scope, filter, axes)} LIMIT ${MOST_COUNT_ROWS}`,
  );
  if (rows.length >= MOST_COUNT_ROWS) throw tooManyGroups();

  const overall = new VerdictCounts();
  const groups = new Map<string, StatsGroup>();
  for (const { day, version, episode, outcome, runs } of rows) {
    const { status, severity: rank } = readOutcome(outcome);
    overall.add(status, runs);
    if (dimensions.length === 0) continue;
    const severity = dimensions.includes('severity') ? rank : null;
    const key = [String(day).padStart(6, '0'), version, episode, severityOrder(severity)].join('\0');
    const group = groups.get(key) ?? {
      day: day === undefined ? null : toDate(day * DAY),
      agentVersion: version ?? null,
      episodeId: episode ?? null,
      severity,
      counts: new VerdictCounts(),
    };
    group.counts.add(status, runs);
    if (groups.set(key, group).size > LIMITS.statsRows) throw tooManyGroups();
  }
  return { overall, groups: [...groups.keys()].sort().map((key) => groups.get(key) as StatsGroup) };
}

const severityOrder = (severity: Severity | null) =>
  severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length;
