import type { Fields } from '../../lib/json.ts';
import type { Evidence } from '../grading/grade.ts';

export const STEP_KINDS = ['user', 'system', 'call', 'reply'] as const;
export const CHANGE_KINDS = ['added', 'changed', 'removed'] as const;

export interface Step {
  /** From 1. */
  number: number;
  kind: (typeof STEP_KINDS)[number];
  /** What was said, or a call's arguments if they were unreadable. */
  text: string | null;
  tool: string | null;
  args: Fields | null;
  result: string | null;
  failed: boolean;
  /** Whether the text or the result is only the start of a longer one. */
  cut: boolean;
  freshContext: boolean;
  /** A call of a live run that only the agent's own transcript tells of. */
  unrecorded: boolean;
}

export interface PlacedEvidence extends Evidence {
  /** The number of the step that it was seen on. */
  step: number | null;
  /** That step in one short line. */
  excerpt: string | null;
}

export interface StateChange {
  kind: (typeof CHANGE_KINDS)[number];
  path: string;
  before: string | null;
  after: string | null;
}

/** One page of a run's steps, with what holds for the whole run. */
export interface Transcript {
  steps: Step[];
  totalSteps: number;
  /** What to pass as `after` for the next page. */
  nextAfter: number | null;
  evidence: PlacedEvidence[];
  changes: StateChange[];
  /** What it can't show, and why. */
  notes: string[];
}
