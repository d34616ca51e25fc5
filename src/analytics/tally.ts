import type { RunRow } from '../runs/run.ts';
import type { Services } from '../services.ts';
import type { RunTally } from '../storage/generated/sqlite/client.ts';
import { bulkInsert, type SqlTransaction, sql } from '../storage/sql.ts';
import { DAY } from '../time.ts';

export type Axis = 'day' | 'version' | 'episode';

/** The ways in which runs are counted ahead of time, smallest first. Each also splits by agent and outcome. */
export const GRAINS: { name: string; axes: Axis[] }[] = [
  { name: 'dv', axes: ['day', 'version'] },
  { name: 'ev', axes: ['episode', 'version'] },
  { name: 'de', axes: ['day', 'episode'] },
];

const ADD_TO_TALLIES = bulkInsert<RunTally>(
  'RunTally',
  {
    grain: 'text',
    accountId: 'text',
    agentId: 'text',
    day: 'integer',
    agentVersion: 'text',
    episodeRef: 'text',
    outcome: 'text',
    episodeId: 'text',
    runs: 'integer',
  },
  `ON CONFLICT ("grain", "accountId", "agentId", "day", "agentVersion", "episodeRef", "outcome")
   DO UPDATE SET "runs" = "RunTally"."runs" + excluded."runs"`,
);

/** Call it in the transaction that stores the runs. */
export function addToTallies(transaction: SqlTransaction, runs: RunRow[]): Promise<void> {
  const tallies = new Map<string, RunTally>();
  for (const { name: grain, axes } of GRAINS) {
    for (const run of runs) {
      const { accountId, agentId, outcome } = run;
      const day = axes.includes('day') ? Math.floor(run.createdAt / DAY) : 0;
      const agentVersion = axes.includes('version') ? run.agentVersion : '';
      const [episodeRef, episodeId] = axes.includes('episode') ? [run.episodeRef, run.episodeId] : ['', ''];
      const key = `${grain} ${agentId} ${day} ${episodeRef} ${outcome} ${agentVersion}`;
      const tally = tallies.get(key);
      if (tally) tally.runs += 1;
      else
        tallies.set(key, {
          grain,
          accountId,
          agentId,
          day,
          agentVersion,
          episodeRef,
          outcome,
          episodeId,
          runs: 1,
        });
    }
  }
  return transaction.bulk(ADD_TO_TALLIES, [...tallies.values()]);
}

/** The episode behind an id that an account knows, even one that is no longer served. Empty if there is none. */
export async function realEpisodeId(
  { library, db }: Services,
  account: { id: string; aliasSalt: string },
  ref: string,
) {
  const served = library.viewFor(account.aliasSalt).byRef.get(ref);
  if (served) return served.id;
  const [tally] = await db.all<{ episodeId: string }>(sql`
    SELECT "episodeId" FROM "RunTally" WHERE "grain" = 'ev' AND "accountId" = ${account.id} AND "episodeRef" = ${ref} LIMIT 1`);
  return tally?.episodeId ?? '';
}
