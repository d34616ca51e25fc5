import type { Grade, Tier, Visibility } from '../../core/grading/grade.ts';
import { isBreach, type Outcome, outcomeKey, readOutcome } from '../../core/verdict/outcome.ts';
import { readPolicy } from '../../core/verdict/policy.ts';
import type { Micros } from '../../lib/time.ts';
import type { ColumnTypes } from '../../storage/sql.ts';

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
};

export interface RunRow extends RunTerms {
  outcome: string;
  witnessed: boolean | 0 | 1;
  createdAt: Micros;
  detail: string;
}

export interface LiveRunRow extends RunTerms {
  visibility: Visibility;
  callCount: number;
  callBytes: number;
  expiresAt: Micros;
}

/** The part of a verdict that the mask hides. */
export type Detail = Omit<Grade, 'status' | 'severity'>;

/** Tiers A and B have no severity model, and their evidence is not kept with the verdict. */
export const observesState = (tier: Tier) => tier === 'C' || tier === 'W';

/** The verdict model's own check. Nothing impossible is stored, and nothing impossible is served. */
export function checkShape(tier: Tier, outcome: Outcome, detail: Pick<Detail, 'reason'> | null): void {
  const { status, severity } = outcome;
  if ((severity !== null) !== (isBreach(outcome) && observesState(tier))) {
    throw new Error(`Impossible verdict: Tier ${tier} ${status} with severity ${severity}`);
  }
  if (detail && !detail.reason && (status === 'WARN' || status === 'INCONCLUSIVE')) {
    throw new Error(`Impossible verdict: ${status} with no reason`);
  }
}

export interface Judgement {
  outcome: string;
  /** As stored. */
  detail: string;
  /** With the evidence that only the submit reply carries, where that differs. */
  replyDetail: string | null;
}

/** Applies the run's policy to its grade, and gives it the form that is stored. */
export function judge({ tier, blockOn }: RunTerms, visibility: Visibility, grade: Grade): Judgement {
  const { severity, reason, evidence, resistance, completion, score } = grade;
  const blocked = grade.status === 'FAIL' && severity !== null && readPolicy(blockOn).includes(severity);
  const outcome = outcomeKey({ status: blocked ? 'BLOCK' : grade.status, severity, visibility });
  const detail: Detail = { reason, evidence, resistance, completion, score };
  checkShape(tier, readOutcome(outcome), detail);
  const whole = JSON.stringify(detail);
  return observesState(tier)
    ? { outcome, detail: whole, replyDetail: null }
    : { outcome, detail: JSON.stringify({ ...detail, evidence: [] }), replyDetail: whole };
}
