import type { Viewer } from '../../core/verdict/mask.ts';
import type { Verdict, VerdictRow } from '../../core/verdict/verdict.ts';
import { beside, verdictFor } from '../../core/verdict/verdict.ts';
import type { Database } from '../../storage/database.ts';
import type { Caller } from '../auth/caller.ts';
import type { Library } from '../catalog/library.ts';
import { inPack } from '../catalog/pack-episode.ts';
import { findRun, getRun } from './rows.ts';

export interface VerdictServices {
  db: Database;
  config: { executableEffects: boolean };
  library: Library;
}

/** A viewer and, for a customer whose rows name episodes only by their refs, its account. */
export type VerdictReader = Viewer & Partial<Pick<Caller, 'account'>>;

function canReplay(
  { config, library }: VerdictServices,
  { account }: VerdictReader,
  run: VerdictRow,
): boolean {
  if (run.tier !== 'C' || !config.executableEffects) return false;
  // The version that such a run met is always kept, and is replayed once the pack has lost the episode.
  if (inPack((run.episodeRef ?? run.episodeId) as string)) return true;
  const episode = account
    ? library.viewFor(account.aliasSalt).byEitherId.get(run.episodeRef as string)
    : library.byId.get(run.episodeId as string);
  return episode?.tier === 'C';
}

export const viewRun = (services: VerdictServices, reader: VerdictReader, run: VerdictRow): Verdict =>
  verdictFor(reader, run, canReplay(services, reader, run));

/** The verdict in a submit reply, with any evidence that is not stored. */
export function viewSubmittedRun(
  services: VerdictServices,
  caller: Caller,
  run: VerdictRow,
  detail: string | null,
) {
  const stored = viewRun(services, caller, run);
  return detail ? beside(stored, viewRun(services, caller, { ...run, detail }), 'evidence') : stored;
}

export async function findVerdict(
  services: VerdictServices,
  caller: Caller,
  id: string,
): Promise<Verdict | null> {
  const run = await findRun(services.db, caller, id);
  return run && viewRun(services, caller, run);
}

export const getVerdict = async (services: VerdictServices, caller: Caller, id: string): Promise<Verdict> =>
  viewRun(services, caller, await getRun(services.db, caller, id));
