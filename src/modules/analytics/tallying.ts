import { setImmediate as nextTurn } from 'node:timers/promises';
import { DAY, type Micros } from '../../lib/time.ts';
import type { Database } from '../../storage/database.ts';
import { saveSetting } from '../../storage/database.ts';
import type { RunTally } from '../../storage/generated/sqlite/client.ts';
import { bulkInsert, Sql, type SqlTransaction, sql } from '../../storage/sql.ts';
import { EVERY_ACCOUNT, GRAINS, runsIn, type Scope } from '../../storage/tallies.ts';

/** Fewer runs than this are quick to count one by one, so most agents never need tallies. */
const WORTH_TALLYING = 1000;
const RUNS_PER_COMMIT = 2000;

type Counted = Omit<RunTally, 'scope' | 'grain'> & { accountId: string; through: Micros };
type Mark = { scope: string; accountId: string; through: Micros; runs: number };

const ADD_TO_TALLIES = bulkInsert<RunTally>(
  'RunTally',
  {
    scope: 'text',
    grain: 'text',
    day: 'integer',
    agentVersion: 'text',
    episodeId: 'text',
    episodeRef: 'text',
    outcome: 'text',
    runs: 'integer',
  },
  `ON CONFLICT ("scope", "grain", "day", "agentVersion", "episodeId", "episodeRef", "outcome")
   DO UPDATE SET "runs" = "RunTally"."runs" + excluded."runs"`,
);

const ADVANCE_MARKS = bulkInsert<Mark>(
  'TallyMark',
  { scope: 'text', accountId: 'text', through: 'bigint', runs: 'integer' },
  `ON CONFLICT ("scope", "accountId")
   DO UPDATE SET "through" = excluded."through", "runs" = "TallyMark"."runs" + excluded."runs"`,
);

function talliesOf(scope: Scope, counted: Counted[]): RunTally[] {
  const tallies = new Map<string, RunTally>();
  for (const { name: grain, axes } of GRAINS) {
    for (const row of counted) {
      const day = axes.includes('day') ? row.day : 0;
      const agentVersion = axes.includes('version') ? row.agentVersion : '';
      const episodeId = axes.includes('episode') ? row.episodeId : '';
      // Only the operator reads across accounts, and it goes by real ids.
      const episodeRef = episodeId && scope.accountId ? row.episodeRef : '';
      const { outcome, runs } = row;
      const key = `${grain} ${day} ${episodeId} ${episodeRef} ${outcome} ${agentVersion}`;
      const tally = tallies.get(key);
      if (tally) tally.runs += runs;
      else
        tallies.set(key, { scope: scope.id, grain, day, agentVersion, episodeId, episodeRef, outcome, runs });
    }
  }
  return [...tallies.values()];
}

function marksOf(scope: Scope, counted: Counted[]): Mark[] {
  const marks = new Map<string, Mark>();
  for (const { accountId, through, runs } of counted) {
    const mark = marks.get(accountId) ?? { scope: scope.id, accountId, through: 0, runs: 0 };
    marks.set(accountId, { ...mark, through: Math.max(mark.through, through), runs: mark.runs + runs });
  }
  return [...marks.values()];
}

/** An account's runs commit in the order of their times, so none can turn up behind a mark. */
async function tallySome(
  { dialect }: Database,
  transaction: SqlTransaction,
  scope: Scope,
  accounts: Backlog[],
) {
  // Locks out other processes, which would count the same runs.
  transaction.run(saveSetting('tallying', ''));
  const counted = await transaction.all<Counted>(sql`
    SELECT x."accountId", x."createdAt" / ${new Sql(String(DAY))} AS "day", x."agentVersion", x."episodeId", x."episodeRef",
      x."outcome", COUNT(*) AS "runs", MAX(x."createdAt") AS "through"
    FROM ${runsIn(dialect, scope, { untallied: true, limit: RUNS_PER_COMMIT })}
      AND c."id" ${dialect.among(accounts.map(({ accountId }) => accountId))}
    GROUP BY 1, 2, 3, 4, 5, 6`);
  transaction.bulk(ADD_TO_TALLIES, talliesOf(scope, counted));
  transaction.bulk(ADVANCE_MARKS, marksOf(scope, counted));
}

interface Backlog {
  scope: string;
  accountId: string;
  runs: number;
}

/** How many runs each scope's tallies lack, by account. It may count open live runs too. */
async function backlogs(db: Database, atLeast: number): Promise<Backlog[]> {
  const behind = (table: Sql, scope: Sql, accountId: Sql, runs: Sql, least: number) => sql`
    SELECT ${scope} AS "scope", ${accountId} AS "accountId", ${runs} - COALESCE(m."runs", 0) AS "runs"
    FROM ${table} t LEFT JOIN "TallyMark" m ON m."scope" = ${scope} AND m."accountId" = ${accountId}
    WHERE ${runs} - COALESCE(m."runs", 0) >= ${least}`;
  const [id, runsEver] = [sql`t."id"`, sql`t."runsEver"`];
  const rows = await db.all<Backlog>(sql`
    ${behind(sql`"Agent"`, id, sql`t."accountId"`, sql`t."runCount"`, atLeast)}
    UNION ALL ${behind(sql`"Account"`, id, id, runsEver, atLeast)}
    UNION ALL ${behind(sql`"Account"`, sql`CAST(${EVERY_ACCOUNT.id} AS TEXT)`, id, runsEver, 1)}`);
  const overall = rows.reduce((sum, { scope, runs }) => sum + (scope === EVERY_ACCOUNT.id ? runs : 0), 0);
  return overall >= atLeast ? rows : rows.filter(({ scope }) => scope !== EVERY_ACCOUNT.id);
}

/** Splits the work into commits of one scope each, small enough not to hold up requests. */
function* inCommits(all: Backlog[]): Generator<[Scope, Backlog[]]> {
  let pending: Backlog[] = [];
  let size = 0;
  for (const backlog of all) {
    const shared = backlog.scope === EVERY_ACCOUNT.id;
    if (shared && backlog.runs < RUNS_PER_COMMIT) {
      pending.push(backlog);
      size += backlog.runs;
    } else {
      const scope = shared ? EVERY_ACCOUNT : { id: backlog.scope, accountId: backlog.accountId };
      for (let left = backlog.runs; left > 0; left -= RUNS_PER_COMMIT) yield [scope, [backlog]];
    }
    if (size >= RUNS_PER_COMMIT) {
      yield [EVERY_ACCOUNT, pending];
      [pending, size] = [[], 0];
    }
  }
  if (pending.length > 0) yield [EVERY_ACCOUNT, pending];
}

/** Brings up to date the tallies that are at least so many runs behind. Statistics are exact with or without it. */
export async function updateTallies(
  { db, stopping }: { db: Database; stopping: AbortSignal },
  atLeast = WORTH_TALLYING,
): Promise<void> {
  for (const [scope, accounts] of inCommits(await backlogs(db, atLeast))) {
    if (stopping.aborted) return;
    await db.writeSql((transaction) => tallySome(db, transaction, scope, accounts));
    await nextTurn();
  }
}
