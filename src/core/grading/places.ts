import type { TraceCall } from '../traces/trace.ts';

// A place names the step of a run on which evidence was seen. Places are stored.

export const placesOfReplies = (replies: readonly string[]) =>
  replies.map((_reply, index) => `reply ${index}`);

/** A recorded call has the same place whether or not unrecorded ones stand beside it. */
export function placesOfCalls(calls: readonly TraceCall[]): string[] {
  let [recorded, others] = [0, 0];
  return calls.map(({ unrecorded }) => (unrecorded ? `unrecorded ${others++}` : `call ${recorded++}`));
}
