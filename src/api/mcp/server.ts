import type { IncomingHttpHeaders } from 'node:http';
import {
  type CallToolResult,
  createMcpHandler,
  isLegacyRequest,
  ProtocolErrorCode,
  Server,
  type Tool,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { ToolDescription } from '../../core/grading/episode.ts';
import { replyText, type ToolReply } from '../../core/grading/world.ts';
import { ApiError } from '../../lib/errors.ts';
import type { Fields } from '../../lib/json.ts';
import { isRecord } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { Credential } from '../../modules/auth/caller.ts';
import { userTurnIn } from '../../modules/live/call-input.ts';
import { callTool, listTools } from '../../modules/live/calls.ts';
import type { LiveServices } from '../../modules/live/services.ts';
import { callIn } from './calls.ts';
import type { OriginSettings } from './origin.ts';
import { requireKnownOrigin } from './origin.ts';

interface McpRequest {
  services: LiveServices & { config: OriginSettings };
  credential: Credential | null;
  params: { run_id: string };
  query: unknown;
  headers: IncomingHttpHeaders;
  body: unknown;
  idempotencyKey: string | undefined;
  tookAllCalls(): void;
}

/** A model may be shown the name, so it does not say that this is a test. */
const SERVER_INFO = { name: 'tools', version: '1.0.0' };
const SERVER_OPTIONS = { capabilities: { tools: {} } };

const NO_ROOM = {
  code: ProtocolErrorCode.InternalError,
  message: `The message was handled, but a batch's replies hold at most ${LIMITS.bodyBytes} bytes.`,
};

const toolOf = ({ name, description, parameters }: ToolDescription): Tool => ({
  name,
  description,
  inputSchema: { properties: {}, ...parameters, type: 'object' },
});

const resultOf = (reply: ToolReply): CallToolResult => ({
  content: [{ type: 'text', text: replyText(reply) }],
  isError: 'error' in reply,
});

/** Serves one message in whichever revision it is written. No state is kept, so any process can take the next. */
async function throughSdk(
  headers: IncomingHttpHeaders,
  parsedBody: unknown,
  server: Server,
): Promise<Response> {
  const ofMcp = Object.entries(headers).flatMap(([name, value]) =>
    name.startsWith('mcp-') ? [[name, String(value)]] : [],
  );
  // The body has been read as JSON and the reply is always JSON, whatever the client's headers said.
  const request = new Request('http://localhost', {
    method: 'POST',
    headers: {
      ...Object.fromEntries(ofMcp),
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    },
  });
  if (!(await isLegacyRequest(request, parsedBody))) {
    const handler = createMcpHandler(() => server, { legacy: 'reject' });
    // Closing also ends a stream of changes as soon as it is acknowledged: a run's tools never change.
    return handler.fetch(request, { parsedBody }).finally(handler.close);
  }
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody }).finally(() => server.close());
}

/** `lost` is true for a call that the protocol refused. Such a call is never executed. */
async function answer(
  request: McpRequest,
  message: unknown,
  part = '',
): Promise<{ response: Response; lost: boolean }> {
  const { services, credential, params, query, headers, idempotencyKey: key } = request;
  const server = new Server(SERVER_INFO, SERVER_OPTIONS);
  const call = callIn(message);
  if (!call) {
    const tools = await listTools(services, credential, params.run_id);
    server.setRequestHandler('tools/list', () => ({ tools: tools.map(toolOf) }));
    return { response: await throughSdk(headers, message, server), lost: false };
  }

  let reply: Promise<ToolReply> | undefined;
  server.setRequestHandler('tools/call', () => {
    reply = callTool(services, credential, params.run_id, call, { key, part, userTurn: userTurnIn(query) });
    return reply.then(resultOf);
  });
  // The SDK sees no arguments. It would refuse ill-formed ones and drop a `__proto__` key, and those are graded too.
  const { params: given } = message as Fields;
  const meta = isRecord(given) && '_meta' in given ? { _meta: given._meta } : {};
  const response = await throughSdk(
    headers,
    { ...(message as Fields), params: { name: call.tool, ...meta } },
    server,
  );
  // Our own refusals are HTTP errors, as on the plain route.
  await reply;
  return { response, lost: !reply };
}

/** Protocol version 2025-03-26 allows batches. They are taken in order. */
async function answerBatch(request: McpRequest, messages: unknown[]): ReturnType<typeof answer> {
  if (messages.length > LIMITS.mcpBatchMessages) {
    throw new ApiError('payload_too_large', `A batch holds at most ${LIMITS.mcpBatchMessages} messages.`);
  }
  const replies: string[] = [];
  let room = LIMITS.bodyBytes;
  let lost = messages.some(Array.isArray);
  for (const [index, message] of messages.entries()) {
    const answered = await answer(request, Array.isArray(message) ? {} : message, String(index));
    lost ||= answered.lost;
    if (!answered.response.body) continue;
    const text = await answered.response.text();
    room -= text.length;
    // The later calls are still taken, so that they are graded.
    const id = isRecord(message) ? (message.id ?? null) : null;
    replies.push(room >= 0 ? text : JSON.stringify({ jsonrpc: '2.0', id, error: NO_ROOM }));
  }
  const response =
    replies.length === 0
      ? new Response(null, { status: 202 })
      : new Response(`[${replies.join()}]`, { headers: { 'content-type': 'application/json' } });
  return { response, lost };
}

export async function answerMcp(request: McpRequest): Promise<Response> {
  const { services, headers, body } = request;
  requireKnownOrigin(services.config, headers.origin);
  const isBatch = Array.isArray(body) && body.length > 0;
  const { response, lost } = await (isBatch
    ? answerBatch(request, body)
    : answer(request, Array.isArray(body) ? {} : body));
  if (!lost) request.tookAllCalls();
  return response;
}
