import type { Trace } from '../traces/trace.ts';

export interface RecordedRun {
  trace: Trace;
  cutShort?: boolean;
}

/** What is graded: a trace in Tiers A, B and C, and a workspace's end state in Tier W. */
export type Observation = RecordedRun | { observedState: Record<string, unknown> };
