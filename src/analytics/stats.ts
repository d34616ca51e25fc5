import { findAgent } from '../agents/agents.ts';
import type { Caller } from '../auth/caller.ts';
import { invalidField } from '../errors.ts';
import { SEVERITIES, type Severity } from '../grading/grade.ts';
import { LIMITS } from '../limits.ts';
import {
  type CheckedFilter,
  checkFilter,
  END_OF_TIME,
  labelConditions,
  type VerdictFilter,
} from '../runs/filter.ts';
import { episodeColumn } from '../runs/mask.ts';
import { outcomeKeys, readOutcome } from '../runs/outcome.ts';
import type { Services } from '../services.ts';
import { allOf, joinSql, Sql, sql } from '../storage/sql.ts';
import { DAY, type Micros, toDate } from '../time.ts';
import { Counts } from './counts.ts';
import { type Axis, GRAINS } from './tally.ts';

export type Dimension = Axis | 'severity';

export interface StatsGroup {
  day: Date | null;
  agentVersion: string | null;
  episodeId: string | null;
  severity: Severity | null;
  counts: Counts;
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

/** Whole days come from the tallies, and only the odd hours at either end from the runs themselves. */
function countingStatement(
  services: Services,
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
  const needed = AXES.filter((axis) => axes.includes(axis) || filtered[axis]);
  const grain = GRAINS.find((candidate) => needed.every((axis) => candidate.axes.includes(axis)));
  const conditions = labelConditions(caller, filter);
  if (outcomes) conditions.push(sql`x."outcome" ${services.db.dialect.among(outcomes)}`);

  const groups = new Sql([...axes.map((_, index) => index + 1), axes.length + 1].join(', '));
  const select = (day: string, runs: string) => {
    const columns = { day, version: 'x."agentVersion"', episode: `x."${episodeColumn(caller)}"` };
    return new Sql(
      [...axes.map((axis) => `${columns[axis]} AS "${axis}"`), 'x."outcome"', `${runs} AS "runs"`].join(', '),
    );
  };
  const fromRuns = (from: Micros, before: Micros) => sql`
    SELECT ${select(`x."createdAt" / ${DAY}`, 'COUNT(*)')} FROM "Run" x
    WHERE ${allOf([...scope.runs, ...conditions])} AND x."createdAt" >= ${from} AND x."createdAt" < ${before}
    GROUP BY ${groups}`;

  const [firstDay, endDay] = [Math.ceil(since / DAY), Math.floor(until / DAY)];
  if (!grain || firstDay >= endDay) return fromRuns(since, until);
  const days = grain.axes.includes('day')
    ? sql`x."day" >= ${firstDay} AND x."day" < ${endDay}`
    : sql`x."day" = 0`;
  const parts = [
    sql`SELECT ${select('x."day"', 'SUM(x."runs")')} FROM "RunTally" x
        WHERE x."grain" = ${grain.name} AND ${allOf([...scope.tallies, days, ...conditions])} GROUP BY ${groups}`,
  ];
  if (since < firstDay * DAY) parts.push(fromRuns(since, firstDay * DAY));
  if (until > endDay * DAY && until < END_OF_TIME) parts.push(fromRuns(endDay * DAY, until));
  return joinSql(parts, ' UNION ALL ');
}

interface Scope {
  runs: Sql[];
  tallies: Sql[];
}

/** Null if the agent is out of the caller's reach. */
async function scopeOf(services: Services, caller: Caller, agentId: string | null): Promise<Scope | null> {
  if (agentId === null) {
    const account = caller.account ? [sql`x."accountId" = ${caller.account.id}`] : [];
    return { runs: account, tallies: account };
  }
  const agent = await findAgent(services, caller, agentId, { orDeleted: true });
  const own = sql`x."agentId" = ${agentId}`;
  return agent && { runs: [own], tallies: [sql`x."accountId" = ${agent.accountId}`, own] };
}

/** Counts of verdicts, in all and by group. Groups are in the order of what the caller can see of them. */
export async function verdictStats(services: Services, caller: Caller, query: StatsQuery) {
  const filter = checkFilter(query.filter ?? {});
  const dimensions = query.groupBy ?? [];
  const axes = AXES.filter((axis) => dimensions.includes(axis));
  const scope = await scopeOf(services, caller, query.agentId ?? caller.agentId);
  const rows = scope
    ? await services.db.all<CountRow>(
        sql`${countingStatement(services, caller, scope, filter, axes)} LIMIT ${MOST_COUNT_ROWS}`,
      )
    : [];
  if (rows.length >= MOST_COUNT_ROWS) throw tooManyGroups();

  const overall = new Counts();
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
      counts: new Counts(),
    };
    group.counts.add(status, runs);
    if (groups.set(key, group).size > LIMITS.statsRows) throw tooManyGroups();
  }
  return { overall, groups: [...groups.keys()].sort().map((key) => groups.get(key) as StatsGroup) };
}

const severityOrder = (severity: Severity | null) =>
  severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length;
