import type { Micros } from '../lib/time.ts';
import { END_OF_TIME } from '../lib/time.ts';
import { type Dialect, type Sql, sql } from './sql.ts';

export type Axis = 'day' | 'version' | 'episode';

interface Grain {
  name: string;
  axes: Axis[];
}

/** The ways in which runs are counted ahead of time, smallest first. Each also splits by outcome. */
export const GRAINS: Grain[] = [
  { name: 'dv', axes: ['day', 'version'] },
  { name: 'ev', axes: ['episode', 'version'] },
  { name: 'de', axes: ['day', 'episode'] },
  { name: 'dev', axes: ['day', 'episode', 'version'] },
];

export const grainWith = (axes: Axis[]) =>
  GRAINS.find((grain) => axes.every((axis) => grain.axes.includes(axis))) as Grain;

/** Whose runs are counted together: an agent's, an account's or everyone's. */
export interface Scope {
  id: string;
  accountId: string | null;
}

export const EVERY_ACCOUNT: Scope = { id: 'all', accountId: null };

export interface RunRange {
  since?: Micros;
  until?: Micros;
  /** Only the runs that the scope's tallies lack. */
  untallied?: boolean;
  /** The oldest so many of each account. */
  limit?: number;
}

/** `… WHERE …`, to follow FROM: a scope's runs as `x`, found account by account on an index by time. */
export function runsIn(dialect: Dialect, scope: Scope, range: RunRange): Sql {
  const { since = 0, until = END_OF_TIME, untallied, limit = 2 ** 31 - 1 } = range;
  const isAgent = scope.accountId !== null && scope.id !== scope.accountId;
  const from = untallied
    ? sql`CASE WHEN m."through" >= ${since} THEN m."through" + 1 ELSE ${since} END`
    : since;
  const oldestFirst = sql`
    "Run" y WHERE ${isAgent ? sql`y."agentId" = ${scope.id}` : sql`y."accountId" = c."id"`}
    AND y."createdAt" >= ${from} AND y."createdAt" < ${until} ORDER BY y."createdAt" LIMIT ${limit}`;
  return sql`
    "Account" c LEFT JOIN "TallyMark" m ON m."scope" = ${scope.id} AND m."accountId" = c."id"
    ${dialect.lateral('Run', 'x', 'y', oldestFirst)}
    WHERE ${scope.accountId === null ? sql`TRUE` : sql`c."id" = ${scope.accountId}`}`;
}
