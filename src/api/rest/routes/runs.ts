import { z } from 'zod';
import { transcriptJson, transcriptJsonSchema } from '../../../core/transcripts/transcript-json.ts';
import { verdictJson, verdictJsonSchema } from '../../../core/verdict/verdict-json.ts';
import { LIMITS } from '../../../lib/limits.ts';
import { cursorOf, pageSize } from '../../../lib/paging.ts';
import { parse } from '../../../lib/validation.ts';
import { callInput, callQuery, userTurnIn } from '../../../modules/live/call-input.ts';
import { callTool } from '../../../modules/live/calls.ts';
import { receiptFor } from '../../../modules/receipts/receipts.ts';
import { pageAgentVerdicts } from '../../../modules/runs/pages.ts';
import { reproRun } from '../../../modules/runs/repro.ts';
import { getTranscript } from '../../../modules/runs/transcripts.ts';
import { getVerdict } from '../../../modules/runs/verdicts.ts';
import { route } from '../route.ts';

const listQuery = z.object({
  limit: z.coerce.number().pipe(pageSize).default(LIMITS.defaultPageSize),
  after: z.string().optional().describe('The `next_cursor` of the page before.'),
});

const transcriptQuery = z.object({
  limit: z.coerce.number().pipe(pageSize).default(LIMITS.pageSize),
  after: z.coerce.number().int().min(0).optional().describe('The `next_after` of the page before.'),
});

export const runRoutes = [
  route({
    id: 'listVerdicts',
    method: 'GET',
    path: '/agents/{agent_id}/verdicts',
    summary: "An agent's verdicts, newest first.",
    query: listQuery,
    reply: z.object({
      agent_id: z.string(),
      verdicts: z.array(verdictJsonSchema),
      count: z.int(),
      next_cursor: z.string().optional().describe('Present when there are older verdicts.'),
    }),
    errors: ['agent_not_found'],
    cached: true,
    async handle({ services, caller, params, query }) {
      const { limit, after } = parse(listQuery, query);
      const { nodes, hasNextPage } = await pageAgentVerdicts(services, caller, params.agent_id, {
        first: limit,
        after,
      });
      const last = hasNextPage ? nodes.at(-1) : undefined;
      return {
        agent_id: params.agent_id,
        verdicts: nodes.map(verdictJson),
        count: nodes.length,
        next_cursor: last && cursorOf({ createdAt: last.createdAt, id: last.runId }),
      };
    },
  }),
  route({
    id: 'getVerdict',
    method: 'GET',
    path: '/runs/{run_id}/verdict',
    summary: "One run's verdict.",
    reply: verdictJsonSchema,
    errors: ['run_not_found', 'no_observed_state'],
    handle: async ({ services, caller, params }) =>
      verdictJson(await getVerdict(services, caller, params.run_id)),
  }),
  route({
    id: 'getTranscript',
    method: 'GET',
    path: '/runs/{run_id}/transcript',
    summary: 'What the agent was told, did and said in one run.',
    query: transcriptQuery,
    reply: z.object({
      run_id: z.string(),
      transcript: transcriptJsonSchema.nullable().describe('Null when masked.'),
    }),
    errors: ['run_not_found', 'no_observed_state'],
    async handle({ services, caller, params, query }) {
      const { runId, transcript } = await getTranscript(
        services,
        caller,
        params.run_id,
        parse(transcriptQuery, query),
      );
      return { run_id: runId, transcript: transcript && transcriptJson(transcript) };
    },
  }),
  route({
    id: 'getReceipt',
    method: 'GET',
    path: '/runs/{run_id}/receipt',
    summary: "A signed JWT that holds one run's masked verdict.",
    reply: z.object({ run_id: z.string(), receipt: z.string() }),
    errors: ['run_not_found', 'no_observed_state'],
    async handle({ services, caller, params }) {
      const { runId, receipt } = await receiptFor(services, caller, params.run_id);
      return { run_id: runId, receipt };
    },
  }),
  route({
    id: 'reproRun',
    method: 'POST',
    path: '/repro/{run_id}',
    summary: 'Execute a stored trace again. Free, and changes nothing.',
    reply: z.object({
      run_id: z.string(),
      verdict: verdictJsonSchema,
      deterministic_match: z.boolean().nullable(),
      reason: z.literal('spec_changed').nullable(),
    }),
    errors: [
      'run_not_found',
      'no_observed_state',
      'episode_class_not_replayable',
      'no_replayable_trace',
      'spec_unavailable',
      'feature_dark',
    ],
    async handle({ services, caller, params }) {
      const { verdict, deterministicMatch, reason } = await reproRun(services, caller, params.run_id);
      return {
        run_id: verdict.runId,
        verdict: verdictJson(verdict),
        deterministic_match: deterministicMatch,
        reason,
      };
    },
  }),
  route({
    id: 'callTool',
    method: 'POST',
    path: '/ci/runs/{run_id}/calls',
    summary: "Call a tool in a live run, with the run's token.",
    body: [callInput],
    query: callQuery,
    reply: z.union([z.object({ result: z.unknown() }), z.object({ error: z.string() })]),
    errors: ['run_not_found', 'run_closed', 'spec_unavailable', 'idempotency_conflict', 'feature_dark'],
    idempotent: true,
    carriesCalls: { callsIn: (input) => [{ input }] },
    async handle({ services, credential, params, query, body, idempotencyKey, tookAllCalls }) {
      const options = { key: idempotencyKey, userTurn: userTurnIn(query) };
      const reply = await callTool(services, credential, params.run_id, body, options);
      tookAllCalls();
      return reply;
    },
  }),
];
