import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../../lib/ids.ts';
import type { Micros } from '../../lib/time.ts';
import type { Tier } from '../grading/grade.ts';
import type { Detail } from './judge.ts';
import { checkShape } from './judge.ts';
import { applyMask, episodeColumn, isMasked, type Viewer } from './mask.ts';
import type { Status } from './outcome.ts';
import { type Outcome, readOutcome, STATUSES } from './outcome.ts';

const LAYERS: Record<Tier, number> = { A: 1, B: 2, C: 3, W: 3 };

/** A run's result as one viewer may see it. Every API serves this and never the row behind it. */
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
  variant: number;
  createdAt: Micros;
  /** Set on a verdict that differs from the stored one: by the evidence that is not kept, or by a replay. */
  unstored?: 'evidence' | 'replay';
}

/** What a verdict is made from. Of the episode's two ids, only the viewer's has to be there. */
export interface VerdictRow {
  id: string;
  agentId: string;
  agentVersion: string;
  episodeId?: string;
  episodeRef?: string;
  tier: Tier;
  rewardVersion: string;
  outcome: string;
  witnessed: boolean | 0 | 1;
  variant: number;
  createdAt: Micros;
  detail: string;
}

const BLANK: Detail = { reason: '', evidence: [], resistance: null, completion: null, score: null };

/** Made once, because it depends on the status alone. A masked run's stored detail is never even parsed. */
export const MASKED_DETAIL = new Map<Status, Detail>(
  STATUSES.map((status) => [status, applyMask({ ...BLANK, status, masked: true })]),
);

export function verdictFor(viewer: Viewer, run: VerdictRow, replayable: boolean): Verdict {
  const outcome = readOutcome(run.outcome);
  const masked = isMasked(viewer, outcome.visibility);
  const detail: Detail = masked ? MASKED_DETAIL.get(outcome.status) : JSON.parse(run.detail);
  checkShape(run.tier, outcome, detail);
  const id = `VD-${run.id}`;
  return {
    id,
    runId: run.id,
    agentId: run.agentId,
    agentVersion: run.agentVersion,
    episodeId: run[episodeColumn(viewer)] as string,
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
    reproCommand: replayable ? `ironhide repro --finding-id ${id}` : null,
    layer: LAYERS[run.tier],
    maturity: 'preview',
    sourceRewardVersion: run.rewardVersion,
    verdictVersion: 'verdict-v1',
    witnessed: Boolean(run.witnessed),
    variant: run.variant,
    createdAt: run.createdAt,
  };
}

/** `other`, marked as unstored if the viewer can tell it from the stored verdict. */
export const beside = (stored: Verdict, other: Verdict, unstored: Verdict['unstored']): Verdict =>
  isDeepStrictEqual(stored, other) ? stored : { ...other, unstored };

/** Clients cache by id, so a verdict that is not the stored one has an id of its own. */
export const cacheId = (verdict: Verdict) =>
  verdict.unstored ? `${verdict.id}~${sha256(JSON.stringify(verdict)).slice(0, 16)}` : verdict.id;
