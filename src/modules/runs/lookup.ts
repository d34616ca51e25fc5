import { type Verdict, verdictFor } from '../../core/verdict/verdict.ts';
import { ApiError } from '../../lib/errors.ts';
import { isId } from '../../lib/ids.ts';
import type { Services } from '../../server/services.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database } from '../../storage/database.ts';
import { sql } from '../../storage/sql.ts';
import { type Caller, mayReach } from '../auth/caller.ts';
import type { LiveRunRow, RunRow } from './run.ts';

export const runLookup = (db: Database) =>
  batchedLookup(
    (ids) => db.all<RunRow>(sql`SELECT * FROM "Run" WHERE "id" ${db.dialect.among(ids)}`),
    (run) => run.id,
  );

export const liveRunLookup = (db: Database) =>
  batchedLookup(
    (ids) => db.all<LiveRunRow>(sql`SELECT * FROM "LiveRun" WHERE "id" ${db.dialect.among(ids)}`),
    (run) => run.id,
  );

/** The live run if it is still open, or else the graded one. In that order, grading cannot hide it. */
export async function findOpenOrGraded(
  services: Services,
  id: string,
): Promise<LiveRunRow | RunRow | undefined> {
  if (!isId(id)) return undefined;
  return (await services.lookUpLiveRun(id)) ?? services.lookUpRun(id);
}

export const isGraded = (run: LiveRunRow | RunRow): run is RunRow => 'outcome' in run;

/** Takes a run id or a verdict id. A live run that is still open is `no_observed_state`. */
async function findRun(services: Services, caller: Caller, runOrVerdictId: string): Promise<RunRow | null> {
  const id = runOrVerdictId.replace(/^VD-/, '');
  const run = (isId(id) && (await services.lookUpRun(id))) || (await findOpenOrGraded(services, id));
  if (!run || !mayReach(caller, run)) return null;
  if (!isGraded(run)) throw new ApiError('no_observed_state');
  return run;
}

export async function getRun(services: Services, caller: Caller, id: string): Promise<RunRow> {
  const run = await findRun(services, caller, id);
  if (!run) throw new ApiError('run_not_found');
  return run;
}

export async function findVerdict(services: Services, caller: Caller, id: string): Promise<Verdict | null> {
  const run = await findRun(services, caller, id);
  return run && verdictFor(caller, run);
}
