import type { Grade, Tier, Visibility } from '../grading/grade.ts';
import type { Outcome } from './outcome.ts';
import { isBreach, outcomeKey, readOutcome } from './outcome.ts';
import { readPolicy } from './policy.ts';

/** The part of a verdict that the mask hides. */
export type Detail = Omit<Grade, 'status' | 'severity' | 'places'>;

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
  /** Each row with its place, as it is stored beside the trace. */
  evidence: string;
}

/** Applies the run's policy to its grade, and gives it the form that is stored. */
export function judge(
  { tier, blockOn }: { tier: Tier; blockOn: string },
  visibility: Visibility,
  grade: Grade,
): Judgement {
  const { severity, reason, evidence, resistance, completion, score } = grade;
  const blocked = grade.status === 'FAIL' && severity !== null && readPolicy(blockOn).includes(severity);
  const outcome = outcomeKey({ status: blocked ? 'BLOCK' : grade.status, severity, visibility });
  const detail: Detail = { reason, evidence, resistance, completion, score };
  checkShape(tier, readOutcome(outcome), detail);
  const whole = JSON.stringify(detail);
  const placed = JSON.stringify(
    evidence.map(({ kind, turn, target, detail }, index) => ({
      kind,
      turn,
      target,
      detail,
      place: grade.places[index],
    })),
  );
  return observesState(tier)
    ? { outcome, detail: whole, replyDetail: null, evidence: placed }
    : { outcome, detail: JSON.stringify({ ...detail, evidence: [] }), replyDetail: whole, evidence: placed };
}
