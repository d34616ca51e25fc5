import { z } from 'zod';
import { callQuery } from '../../../modules/live/call-input.ts';
import { MCP_CALLS } from '../../mcp/calls.ts';
import { route } from '../route.ts';

const envelope = { jsonrpc: z.literal('2.0'), id: z.union([z.string(), z.number()]).nullish() };

export const mcpRoute = route({
  id: 'mcp',
  method: 'POST',
  path: '/ci/runs/{run_id}/mcp',
  summary: "A live run's tools as an MCP server (Streamable HTTP), with the run's token.",
  body: [z.object({ ...envelope, method: z.string(), params: z.looseObject({}).optional() })],
  query: callQuery,
  reply: z.object({ ...envelope, result: z.looseObject({}).optional(), error: z.looseObject({}).optional() }),
  errors: [
    'origin_not_allowed',
    'run_not_found',
    'run_closed',
    'spec_unavailable',
    'idempotency_conflict',
    'feature_dark',
  ],
  idempotent: true,
  carriesCalls: MCP_CALLS,
  refuses: ['GET', 'DELETE'],
  // The SDK is slow to load, and a server may never need it.
  handle: async (request) => (await import('../../mcp/server.ts')).answerMcp(request),
});
