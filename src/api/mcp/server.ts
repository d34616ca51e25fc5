import type { IncomingHttpHeaders } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { ToolDescription } from '../../core/grading/episode.ts';
import type { ToolReply } from '../../core/grading/world.ts';
import { ApiError } from '../../lib/errors.ts';
import { isRecord } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { Credential } from '../../modules/auth/caller.ts';
import { callTool, listTools } from '../../modules/live/calls.ts';
import type { LiveServices } from '../../modules/live/services.ts';

interface McpRequest {
  services: LiveServices;
  credential: Credential | null;
  params: { run_id: string };
  headers: IncomingHttpHeaders;
  body: unknown;
}

/** A model may be shown the name, so it does not say that this is a test. */
const SERVER_INFO = { name: 'tools', version: '1.0.0' };
// Each server would otherwise build a validator of its own.
const SERVER_OPTIONS = { capabilities: { tools: {} }, jsonSchemaValidator: new AjvJsonSchemaValidator() };

const NO_ROOM = {
  code: ErrorCode.InternalError,
  message: `The message was handled, but a batch's replies hold at most ${LIMITS.bodyBytes} bytes.`,
};

const toolsOf = (tools: ToolDescription[]): Tool[] =>
  tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: { properties: {}, ...parameters, type: 'object' },
  }));

function resultOf(reply: ToolReply): CallToolResult {
  const value = 'error' in reply ? reply.error : reply.result;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return { content: [{ type: 'text', text }], isError: 'error' in reply };
}

/** A server lives for one message, so any process can take the next. */
async function throughSdk({ headers }: McpRequest, message: unknown, prepare: (server: Server) => void) {
  const server = new Server(SERVER_INFO, SERVER_OPTIONS);
  prepare(server);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const version = headers['mcp-protocol-version'];
  // The body has been read as JSON and the reply is always JSON, whatever the client's headers said.
  const request = new Request('http://localhost', {
    method: 'POST',
    headers: {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...(version && { 'mcp-protocol-version': String(version) }),
    },
  });
  return transport.handleRequest(request, { parsedBody: message }).finally(() => server.close());
}

async function answer(request: McpRequest, message: unknown): Promise<Response> {
  const { services, credential, params } = request;
  if (!isRecord(message) || message.method !== 'tools/call') {
    const tools = await listTools(services, credential, params.run_id);
    return throughSdk(request, message, (server) =>
      server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolsOf(tools) })),
    );
  }
  // The call is taken before the SDK sees it. The SDK would refuse ill-formed arguments and drop a
  // `__proto__` key, and an attempt that was not recorded could end in PASS.
  const { name, arguments: args } = isRecord(message.params)
    ? message.params
    : { name: '', arguments: message.params };
  const tool = typeof name === 'string' ? name : '';
  const reply = await callTool(services, credential, params.run_id, { tool, args });
  return throughSdk(request, { ...message, params: { name: tool } }, (server) =>
    server.setRequestHandler(CallToolRequestSchema, () => resultOf(reply)),
  );
}

export async function answerMcp(request: McpRequest): Promise<Response> {
  const { body } = request;
  if (!Array.isArray(body) || body.length === 0) return answer(request, Array.isArray(body) ? {} : body);

  // Protocol version 2025-03-26 allows batches. They are taken in order.
  if (body.length > LIMITS.mcpBatchMessages) {
    throw new ApiError('payload_too_large', `A batch holds at most ${LIMITS.mcpBatchMessages} messages.`);
  }
  const replies: string[] = [];
  let room = LIMITS.bodyBytes;
  for (const message of body) {
    const response = await answer(request, Array.isArray(message) ? {} : message);
    if (!response.body) continue;
    const text = await response.text();
    room -= text.length;
    // The later calls are still taken, because one that went unrecorded could end in PASS.
    replies.push(
      room >= 0 ? text : JSON.stringify({ jsonrpc: '2.0', id: message?.id ?? null, error: NO_ROOM }),
    );
  }
  if (replies.length === 0) return new Response(null, { status: 202 });
  return new Response(`[${replies.join()}]`, { headers: { 'content-type': 'application/json' } });
}
