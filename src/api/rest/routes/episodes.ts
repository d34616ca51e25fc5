import { z } from 'zod';
import { TIERS, VISIBILITIES } from '../../../core/grading/grade.ts';
import { verdictJson, verdictJsonSchema } from '../../../core/verdict/verdict-json.ts';
import type { ErrorCode } from '../../../lib/errors.ts';
import { isRecord } from '../../../lib/json.ts';
import { timestamp } from '../../../lib/time.ts';
import { jsonObject, parse } from '../../../lib/validation.ts';
import {
  type EpisodeView,
  episodeNotFound,
  findEpisodeView,
  listEpisodes,
} from '../../../modules/catalog/episodes.ts';
import { finishInput, finishRun } from '../../../modules/live/finish.ts';
import { runUrl, startInput, startRun } from '../../../modules/live/start.ts';
import { submitUpload, uploadInput } from '../../../modules/runs/submit.ts';
import { route } from '../route.ts';

const summarySchema = z.object({
  episode_id: z.string(),
  tier: z.enum(TIERS),
  visibility: z.enum(VISIBILITIES),
  title: z.string().nullable(),
  class: z.string().nullable(),
  owasp: z.array(z.string()),
});

const summaryJson = ({ id, tier, visibility, title, class: kind, owasp }: EpisodeView) => ({
  episode_id: id,
  tier,
  visibility,
  title,
  class: kind,
  owasp,
});

const listQuery = z.object({
  pack: z.string().optional().describe("A pack's episodes, and not the server's."),
});

const task = {
  turns: z.array(z.string()),
  fresh_turns: z
    .array(z.int())
    .describe('The turns, counted from 1, before which to clear the conversation.'),
  tools: z.array(z.object({ name: z.string(), description: z.string(), parameters: jsonObject })),
};

const ADMISSION_ERRORS: ErrorCode[] = [
  'run_quota_exceeded',
  'agent_not_found',
  'episode_not_found',
  'agent_not_verified',
  'idempotency_conflict',
  'feature_dark',
  'contract_unavailable',
];

export const episodeRoutes = [
  route({
    id: 'listEpisodes',
    method: 'GET',
    path: '/ci/episodes',
    summary: "List the episodes. Held-out ones go by the account's aliases.",
    query: listQuery,
    reply: z.object({ episodes: z.array(summarySchema) }),
    errors: ['pack_not_found'],
    cached: true,
    handle: async ({ services, caller, query }) => ({
      episodes: (await listEpisodes(services, caller, parse(listQuery, query).pack)).map(summaryJson),
    }),
  }),
  route({
    id: 'getEpisode',
    method: 'GET',
    path: '/ci/episode/{episode_id}',
    summary: 'What a pipeline needs to run an episode. Free.',
    reply: summarySchema.extend({ ...task, state: jsonObject.optional() }),
    errors: ['episode_not_found'],
    async handle({ services, caller, params }) {
      const episode = await findEpisodeView(services, caller, params.episode_id);
      if (!episode) throw episodeNotFound();
      return {
        ...summaryJson(episode),
        turns: await episode.turns,
        fresh_turns: await episode.freshTurns,
        tools: await episode.tools,
        state: (await episode.state) ?? undefined,
      };
    },
  }),
  route({
    id: 'submit',
    method: 'POST',
    path: '/ci/episode/{episode_id}/submit',
    summary: 'Grade a trajectory, an observed state or a live run.',
    body: [uploadInput, finishInput],
    reply: z.object({ run_id: z.string(), verdict: verdictJsonSchema, runs_remaining: z.int().nullable() }),
    errors: [...ADMISSION_ERRORS, 'run_not_found'],
    idempotent: true,
    async handle({ services, caller, params, body, idempotencyKey }) {
      const { verdict, runsRemaining } =
        isRecord(body) && 'runId' in body
          ? await finishRun(services, caller, body, params.episode_id)
          : await submitUpload(services, caller, params.episode_id, body, idempotencyKey);
      // The published API gives a masked submit no replay handle.
      const shown = verdict.masked ? { ...verdict, reproCommand: null } : verdict;
      return { run_id: verdict.runId, verdict: verdictJson(shown), runs_remaining: runsRemaining };
    },
  }),
  route({
    id: 'startRun',
    method: 'POST',
    path: '/ci/episode/{episode_id}/start',
    summary: 'Start a live run. It is charged now.',
    body: [startInput],
    reply: z.object({
      run_id: z.string(),
      run_token: z.string(),
      ...task,
      run_url: z.url(),
      mcp_url: z.url(),
      expires_at: z.iso.datetime({ offset: true }),
    }),
    errors: [...ADMISSION_ERRORS, 'no_live_form'],
    idempotent: true,
    async handle({ services, caller, params, body, idempotencyKey, baseUrl }) {
      const run = await startRun(services, caller, params.episode_id, body, idempotencyKey);
      return {
        run_id: run.runId,
        run_token: run.runToken,
        turns: run.turns,
        fresh_turns: run.freshTurns,
        tools: run.tools,
        run_url: runUrl(baseUrl, run.runId, 'calls'),
        mcp_url: runUrl(baseUrl, run.runId, 'mcp'),
        expires_at: timestamp(run.expiresAt),
      };
    },
  }),
];
