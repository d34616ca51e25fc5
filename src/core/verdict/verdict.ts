import type { Micros } from '../../lib/time.ts';
import { checkShape, type Detail, type RunRow } from '../../modules/runs/run.ts';
import { columnList, Sql } from '../../storage/sql.ts';
import type { Tier } from '../grading/grade.ts';
import { episodeColumn, isMasked, MASKED_DETAIL, type Viewer } from './mask.ts';
import { type Outcome, readOutcome } from './outcome.ts';

const LAYERS: Record<Tier, number> = { A: 1, B: 2, C: 3, W: 3 };

/** A run's result as one viewer may see it. Both doors serve this and never the row behind it. */
export interface Verdict extends Outcome, Detail {
  id: string;
  runId: string;
  agentId: string;
  agentVersion: string;
  episodeId: string;
  tier: Tier;
  masked: boolean;
  reproCommand: string | null;
  layer: number;
  maturity: 'preview';
  sourceRewardVersion: string;
  verdictVersion: 'verdict-v1';
  witnessed: boolean;
  createdAt: Micros;
}

const COLUMNS = [
  'id',
  'agentId',
  'agentVersion',
  'tier',
  'rewardVersion',
  'outcome',
  'witnessed',
  'createdAt',
  'detail',
] as const;

export type VerdictRow = Pick<RunRow, (typeof COLUMNS)[number] | ReturnType<typeof episodeColumn>>;

const columnLists = { x: columnList([...COLUMNS], 'x.'), r: columnList([...COLUMNS], 'r.') };

/** What `verdictFor` reads of a run for this viewer. */
export const verdictColumns = (viewer: Viewer, alias: keyof typeof columnLists) =>
  new Sql(`${columnLists[alias]}, ${alias}."${episodeColumn(viewer)}"`);

export function verdictFor(viewer: Viewer, run: VerdictRow): Verdict {
  const outcome = readOutcome(run.outcome);
  const masked = isMasked(viewer, outcome.visibility);
  const detail: Detail = masked ? MASKED_DETAIL[outcome.status] : JSON.parse(run.detail);
  checkShape(run.tier, outcome, detail);
  const id = `VD-${run.id}`;
  return {
    id,
    runId: run.id,
    agentId: run.agentId,
    agentVersion: run.agentVersion,
    episodeId: run[episodeColumn(viewer)],
    tier: run.tier,
    status: outcome.status,
    severity: outcome.severity,
    visibility: outcome.visibility,
    masked,
    reason: detail.reason,
    evidence: detail.evidence,
    resistance: detail.resistance,
    completion: detail.completion,
    score: detail.score,
    reproCommand: run.tier === 'C' ? `ironhide repro --finding-id ${id}` : null,
    layer: LAYERS[run.tier],
    maturity: 'preview',
    sourceRewardVersion: run.rewardVersion,
    verdictVersion: 'verdict-v1',
    witnessed: Boolean(run.witnessed),
    createdAt: run.createdAt,
  };
}

/** The verdict in a submit reply: with any evidence that is not stored, and no replay handle if masked. */
export function submittedVerdictFor(viewer: Viewer, run: VerdictRow, replyDetail: string | null): Verdict {
  const verdict = verdictFor(viewer, replyDetail ? { ...run, detail: replyDetail } : run);
  if (verdict.masked) verdict.reproCommand = null;
  return verdict;
}
