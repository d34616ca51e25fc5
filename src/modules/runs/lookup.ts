import type { Verdict } from '../../core/verdict/verdict.ts';
import { verdictFor } from '../../core/verdict/verdict.ts';
import type { WithDatabase } from '../../storage/database.ts';
import type { Caller } from '../auth/caller.ts';
import { findRun, getRun } from './rows.ts';

export async function findVerdict({ db }: WithDatabase, caller: Caller, id: string): Promise<Verdict | null> {
  const run = await findRun(db, caller, id);
  return run && verdictFor(caller, run);
}

export const getVerdict = async ({ db }: WithDatabase, caller: Caller, id: string): Promise<Verdict> =>
  verdictFor(caller, await getRun(db, caller, id));
