import type { Tier, Visibility } from '../../core/grading/grade.ts';
import { ApiError } from '../../lib/errors.ts';
import { isId } from '../../lib/ids.ts';
import type { Micros } from '../../lib/time.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database } from '../../storage/database.ts';
import type { ColumnTypes } from '../../storage/sql.ts';
import { sql } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';
import { mayReach } from '../auth/reach.ts';

/** What is fixed about a run before it is graded. */
export interface RunTerms {
  id: string;
  accountId: string;
  agentId: string;
  agentVersion: string;
  episodeId: string;
  episodeRef: string;
  tier: Tier;
  rewardVersion: string;
  specHash: string;
  blockOn: string;
  sweepId: string | null;
  variant: number;
}

export const TERM_COLUMNS: ColumnTypes<RunTerms> = {
  id: 'text',
  accountId: 'text',
  agentId: 'text',
  agentVersion: 'text',
  episodeId: 'text',
  episodeRef: 'text',
  tier: 'text',
  rewardVersion: 'text',
  specHash: 'text',
  blockOn: 'text',
  sweepId: 'text',
  variant: 'integer',
};

export interface RunRow extends RunTerms {
  outcome: string;
  witnessed: boolean | 0 | 1;
  incomplete: boolean | 0 | 1;
  createdAt: Micros;
  detail: string;
}

export interface StoredTrace {
  observation: string;
  /** Null in a run of format 1. */
  evidence: string | null;
}

export interface LiveRunRow extends RunTerms {
  visibility: Visibility;
  callCount: number;
  callBytes: number;
  startedAt: Micros;
  credentials: string;
  lostCalls: string;
  expiresAt: Micros;
}

export const lookUpRun = batchedLookup(
  (db, ids) => db.all<RunRow>(sql`SELECT * FROM "Run" WHERE "id" ${db.dialect.among(ids)}`),
  (run) => run.id,
);

export const lookUpLiveRun = batchedLookup(
  (db, ids) => db.all<LiveRunRow>(sql`SELECT * FROM "LiveRun" WHERE "id" ${db.dialect.among(ids)}`),
  (run) => run.id,
);

/** The live run if it is still open, or else the graded one. In that order, grading cannot hide it. */
export async function findOpenOrGraded(db: Database, id: string): Promise<LiveRunRow | RunRow | undefined> {
  if (!isId(id)) return undefined;
  return (await lookUpLiveRun(db, id)) ?? lookUpRun(db, id);
}

export const isGraded = (run: LiveRunRow | RunRow): run is RunRow => 'outcome' in run;

/** Takes a run id or a verdict id. A live run that is still open is `no_observed_state`. */
export async function findRun(db: Database, caller: Caller, runOrVerdictId: string): Promise<RunRow | null> {
  const id = runOrVerdictId.replace(/^VD-|~\w+$/g, '');
  const run = (isId(id) && (await lookUpRun(db, id))) || (await findOpenOrGraded(db, id));
  if (!run || !mayReach(caller, run)) return null;
  if (!isGraded(run)) throw new ApiError('no_observed_state');
  return run;
}

export async function getRun(db: Database, caller: Caller, id: string): Promise<RunRow> {
  const run = await findRun(db, caller, id);
  if (!run) throw new ApiError('run_not_found');
  return run;
}
