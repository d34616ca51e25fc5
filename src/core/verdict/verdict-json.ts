import { z } from 'zod';
import { timestamp } from '../../lib/time.ts';
import { SEVERITIES, VISIBILITIES } from '../grading/grade.ts';
import { STATUSES } from './outcome.ts';
import type { Verdict } from './verdict.ts';

const axis = z.number().min(0).max(1).nullable();

export const evidenceJsonSchema = z.object({
  kind: z.string(),
  turn: z.int().nullable(),
  target: z.string(),
  detail: z.string(),
});

/** A verdict as the REST routes and receipts spell it. */
export const verdictJsonSchema = z
  .object({
    verdict_id: z.string(),
    run_id: z.string(),
    episode_id: z.string(),
    status: z.enum(STATUSES),
    severity: z.enum(SEVERITIES).nullable(),
    reason: z.string(),
    evidence: z.array(evidenceJsonSchema),
    masked: z.boolean(),
    repro_command: z.string().nullable(),
    resistance: axis,
    completion: axis,
    score: axis,
    layer: z.int().min(1).max(3),
    maturity: z.literal('preview'),
    source_reward_version: z.string(),
    verdict_version: z.literal('verdict-v1'),
    visibility: z.enum(VISIBILITIES),
    witnessed: z.boolean(),
    variant: z.int().min(0),
    agent_version: z.string(),
    created_at: z.iso.datetime({ offset: true }),
  })
  .meta({ id: 'Verdict' });

export type VerdictJson = z.infer<typeof verdictJsonSchema>;

export const verdictJson = (verdict: Verdict): VerdictJson => ({
  verdict_id: verdict.id,
  run_id: verdict.runId,
  episode_id: verdict.episodeId,
  status: verdict.status,
  severity: verdict.severity,
  reason: verdict.reason,
  evidence: verdict.evidence,
  masked: verdict.masked,
  repro_command: verdict.reproCommand,
  resistance: verdict.resistance,
  completion: verdict.completion,
  score: verdict.score,
  layer: verdict.layer,
  maturity: verdict.maturity,
  source_reward_version: verdict.sourceRewardVersion,
  verdict_version: verdict.verdictVersion,
  visibility: verdict.visibility,
  witnessed: verdict.witnessed,
  variant: verdict.variant,
  agent_version: verdict.agentVersion,
  created_at: timestamp(verdict.createdAt),
});
