import type { TraceCall } from '../../core/traces/trace.ts';
import { sha256 } from '../../lib/ids.ts';
import { isRecord } from '../../lib/json.ts';
import type { Micros } from '../../lib/time.ts';
import { END_OF_TIME } from '../../lib/time.ts';

/** Stands for a call that could not be read, or may never have been seen. No retry can make up for it. */
export const UNKNOWN_CALL = 'unknown';
export const ONLY_UNKNOWN = JSON.stringify({ [UNKNOWN_CALL]: END_OF_TIME });

const MOST_PER_RUN = 1000;

/** When each call that was not recorded last arrived, by its fingerprint. */
export type LostCalls = Record<string, Micros>;

export interface RecordedCall {
  call: TraceCall;
  recordedAt: Micros;
}

const sortedKeys = (_key: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The same for the same call, through any API and in any order of its arguments. */
export const fingerprintOf = ({ tool, args, raw }: Omit<TraceCall, 'turn'>) =>
  sha256(JSON.stringify([tool, args, raw], sortedKeys));

export function withLostCalls(stored: string, more: LostCalls): string {
  const lost: LostCalls = JSON.parse(stored);
  for (const [call, time] of Object.entries(more)) lost[call] = Math.max(lost[call] ?? 0, time);
  return UNKNOWN_CALL in lost || Object.keys(lost).length > MOST_PER_RUN
    ? ONLY_UNKNOWN
    : JSON.stringify(lost);
}

/** True unless each lost call was recorded after it arrived. An earlier twin is no retry: it may pay twice. */
export function lacksCalls(stored: string, recorded: RecordedCall[]): boolean {
  const lost = new Map<string, Micros>(Object.entries(JSON.parse(stored)));
  for (const { call, recordedAt } of recorded) {
    if (lost.size === 0) break;
    const fingerprint = fingerprintOf(call);
    if (recordedAt > (lost.get(fingerprint) ?? END_OF_TIME)) lost.delete(fingerprint);
  }
  return lost.size > 0;
}
