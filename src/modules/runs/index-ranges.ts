import { outcomeKeys } from '../../core/verdict/outcome.ts';
import type { PageWindow } from '../../lib/paging.ts';
import type { Micros } from '../../lib/time.ts';
import type { WithDatabase } from '../../storage/database.ts';
import { allOf, type Sql, sql } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';
import { realEpisodeId } from '../catalog/episode-ids.ts';
import type { WithLibrary } from '../catalog/library.ts';
import { type CheckedFilter, labelConditions } from './filter.ts';

const EVERY_OUTCOME = outcomeKeys({});

export const needsOutcomeIndex = ({ outcomes, episodeId, agentVersion }: CheckedFilter) =>
  outcomes !== null || episodeId !== null || agentVersion !== null;

/** Times are unique within an account, so only the operator's pages ever need the id to break a tie. */
export function beforeCursor(caller: Caller, { until }: CheckedFilter, { after }: PageWindow): Sql {
  const tied = after !== null && caller.account === null;
  const before = sql`x."createdAt" < ${Math.min(until, after ? after.createdAt + Number(tied) : until)}`;
  return tied ? sql`${before} AND (x."createdAt" < ${after.createdAt} OR x."id" < ${after.id})` : before;
}

/** The key of agent `a` and outcome `o` in the narrowest index that the filter can use. */
async function outcomeRange(
  services: WithDatabase & WithLibrary,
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
 * The runs of agent `a` that match, as ranges that an index holds in order of time: one range with no filter,
 * and otherwise one for each outcome. Merging the heads of the ranges makes a rare match as cheap as a common one.
 */
export async function rangesOf(
  services: WithDatabase & WithLibrary,
  caller: Caller,
  filter: CheckedFilter,
  window: PageWindow,
) {
  const { dialect } = services.db;
  const byOutcome = needsOutcomeIndex(filter);
  const conditions = [
    byOutcome ? await outcomeRange(services, caller, filter) : sql`x."agentId" = a."id"`,
    ...labelConditions(caller, filter),
    beforeCursor(caller, filter, window),
  ];
  const outcomes = dialect.valuesTable('o', filter.outcomes ?? EVERY_OUTCOME);
  const range = (since: Sql | Micros, limit: number) =>
    sql`"Run" x WHERE ${allOf(conditions)} AND x."createdAt" >= ${since} ORDER BY x."createdAt" DESC LIMIT ${limit}`;
  const limit = window.size + 1;

  return {
    /** One page and a row more for each agent, as `r`. */
    pagePerAgent(since: Sql | Micros = filter.since): Sql {
      if (!byOutcome) return dialect.lateral('Run', 'r', 'x', range(since, limit));
      const ranges = sql`${outcomes} ${dialect.lateral('Run', 'p', 'x', range(since, limit))}`;
      return dialect.lateral('Run', 'r', 'p', sql`${ranges} ORDER BY p."createdAt" DESC LIMIT ${limit}`);
    },
    /** The time at which the ranges' newest runs alone fill the page, so that nothing older need be read. */
    floor: (agents: Sql) => sql`
      COALESCE((
        SELECT COALESCE((SELECT x."createdAt" FROM ${range(filter.since, 1)}), ${filter.since}) AS "head"
        FROM "Agent" a ${byOutcome ? sql`CROSS JOIN ${outcomes}` : sql``} WHERE ${agents}
        ORDER BY "head" DESC LIMIT 1 OFFSET ${window.size}
      ), ${filter.since})`,
  };
}
