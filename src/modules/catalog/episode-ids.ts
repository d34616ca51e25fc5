import type { WithDatabase } from '../../storage/database.ts';
import { sql } from '../../storage/sql.ts';
import { grainWith, runsIn } from '../../storage/tallies.ts';
import type { WithLibrary } from './library.ts';

/** The episode behind an id that an account knows, even one that is no longer served. Empty if there is none. */
export async function realEpisodeId(
  { library, db }: WithLibrary & WithDatabase,
  account: { id: string; aliasSalt: string },
  ref: string,
) {
  const served = library.viewFor(account.aliasSalt).byRef.get(ref);
  if (served) return served.id;
  const untallied = runsIn(db.dialect, { id: account.id, accountId: account.id }, { untallied: true });
  const [found] = await db.all<{ episodeId: string }>(sql`
    SELECT "episodeId" FROM "RunTally"
    WHERE "scope" = ${account.id} AND "grain" = ${grainWith(['episode']).name} AND "episodeRef" = ${ref}
    UNION ALL SELECT x."episodeId" FROM ${untallied} AND x."episodeRef" = ${ref} LIMIT 1`);
  return found?.episodeId ?? '';
}
