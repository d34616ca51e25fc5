import { z } from 'zod';
import type { Transcript } from '../../core/transcripts/transcript.ts';
import { isMasked } from '../../core/verdict/mask.ts';
import { readOutcome } from '../../core/verdict/outcome.ts';
import { LIMITS } from '../../lib/limits.ts';
import { pageSize } from '../../lib/paging.ts';
import { parse } from '../../lib/validation.ts';
import type { Caller } from '../auth/caller.ts';
import { getRun } from './rows.ts';
import type { RunServices } from './services.ts';
import { withStoredTrace } from './stored-trace.ts';

const pageInput = z.object({ limit: pageSize.nullish(), after: z.int().min(0).nullish() });

/** Null if the verdict is masked. `onLoad` is told the size of the stored record, and may refuse it. */
export async function getTranscript(
  services: RunServices,
  caller: Caller,
  runId: string,
  page: unknown,
  onLoad?: (bytes: number) => void,
): Promise<{ runId: string; transcript: Transcript | null }> {
  const { limit, after } = parse(pageInput, page);
  const run = await getRun(services.db, caller, runId);
  if (isMasked(caller, readOutcome(run.outcome).visibility)) return { runId: run.id, transcript: null };
  const mayExecute = run.tier !== 'C' || services.config.executableEffects;
  const episode = mayExecute ? await services.versions.find(run) : undefined;
  const transcript = await withStoredTrace(services, run, onLoad, (stored) =>
    services.grading.transcribe(episode, stored?.observation ?? 'null', run, {
      evidence: stored?.evidence ? JSON.parse(stored.evidence) : JSON.parse(run.detail).evidence,
      witnessed: Boolean(run.witnessed),
      after: after ?? 0,
      limit: limit ?? LIMITS.pageSize,
    }),
  );
  return { runId: run.id, transcript };
}
