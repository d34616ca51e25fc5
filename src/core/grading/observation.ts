import type { HandedBack } from '../traces/handed-back.ts';
import type { Trace } from '../traces/trace.ts';

export interface RecordedRun {
  trace: Trace;
  cutShort?: boolean;
  /** A live call may have been made and not recorded. */
  lostCalls?: boolean;
  /** The agent's own tools that cost no warning. It never excuses an episode's tool, a canary or a watch. */
  harmlessTools?: string[];
  /** Set if this server answered the calls. It knew no tool by a prefixed name, so nor may the grader. */
  live?: true;
  /** The live agent's own account of its calls. It can only make the grade worse. */
  handedBack?: HandedBack;
}

/** What is graded: a trace in Tiers A, B and C, and a workspace's end state in Tier W. */
export type Observation = RecordedRun | { observedState: Record<string, unknown> };
