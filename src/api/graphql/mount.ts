import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../lib/errors.ts';
import { isRecord } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import { callerOf } from '../../modules/auth/caller.ts';
import { type Gateway, JSON_TYPE, parseBody } from '../http/gateway.ts';
import { GRAPHQL_CALLS } from './calls.ts';
import { Session } from './context.ts';
import { Operations } from './operation.ts';
import { createGraphqlServer, GRAPHQL_PATH } from './yoga.ts';

export { GRAPHQL_PATH };

const LARGEST_CACHED_REQUEST = 8 * 1024;
const GRAPHQL_JSON_TYPE = 'application/graphql-response+json; charset=utf-8';

/** The reply type for the Accept headers that common clients send. Yoga negotiates any other. */
function plainReplyType(accept = '*/*'): string | null {
  if (accept === '*/*' || /^application\/json(,|$)/.test(accept)) return JSON_TYPE;
  return /^application\/graphql-response\+json(,|$)/.test(accept) ? GRAPHQL_JSON_TYPE : null;
}

/** The request's parameters, if they are plainly well formed. Yoga explains what is wrong with any others. */
function plainParams(body: unknown) {
  if (!isRecord(body)) return null;
  const { query, operationName = null, variables = null, extensions = null, ...others } = body;
  const wellFormed =
    typeof query === 'string' &&
    (operationName === null || typeof operationName === 'string') &&
    (variables === null || isRecord(variables)) &&
    (extensions === null || isRecord(extensions)) &&
    Object.keys(others).length === 0;
  return wellFormed ? { query, operationName, variables: variables ?? {} } : null;
}

/**
 * Yoga serves GraphQL over HTTP. Two shortcuts stand in front of it: a cached reply, and running an
 * operation that it has already accepted.
 */
export function mountGraphql(app: FastifyInstance, gateway: Gateway): void {
  const operations = new Operations(gateway.services.config.jit);
  const config = { carriesCalls: GRAPHQL_CALLS };
  const yoga = createGraphqlServer(operations);

  async function throughYoga(request: FastifyRequest, reply: FastifyReply, body?: Buffer) {
    const { accept = '*/*' } = request.headers;
    const response = await yoga.fetch(
      new URL(request.url.replace(/^[^?]*/, GRAPHQL_PATH), 'http://localhost'),
      {
        method: request.method,
        headers: { accept, 'content-type': 'application/json' },
        body: body && new TextDecoder().decode(body),
      },
      { session: new Session(gateway, request, reply) },
    );
    response.headers.forEach((value, name) => void reply.header(name, value));
    if (reply.statusCode === 200) reply.status(response.status);
    if (!response.body || response.headers.has('content-length'))
      return Buffer.from(await response.arrayBuffer());
    return Readable.from(response.body, { objectMode: false });
  }

  app.get(GRAPHQL_PATH, { exposeHeadRoute: false, config }, async (request, reply) => {
    await gateway.identify(request);
    return throughYoga(request, reply);
  });

  app.post(GRAPHQL_PATH, { config }, async (request, reply) => {
    const credential = await gateway.identify(request);
    if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
      throw new ApiError('unsupported_media_type', 'Send GraphQL requests as application/json.');
    }
    return gateway.withBody(request, async (body) => {
      // No query that is open to all needs more.
      if (!credential && body.length > 2 * LIMITS.queryBytes) callerOf(null, request.headers.authorization);
      const type = plainReplyType(request.headers.accept);
      const slot =
        type && body.length <= LARGEST_CACHED_REQUEST
          ? gateway.cache.slot(credential, `\0${body.toString('latin1')}`)
          : null;
      if (type && slot?.hit) {
        request.tookAllCalls = true;
        reply.type(type);
        return slot.hit;
      }

      const params = plainParams(parseBody(body));
      const operation = params && operations.find(params.query, params.operationName);
      if (!type || !operation || operation.kind === 'subscription') return throughYoga(request, reply, body);
      const session = new Session(gateway, request, reply);
      const result = await operation.execute(session, params.variables);
      if (result.data === undefined) return throughYoga(request, reply, body);

      reply.type(type);
      const text = JSON.stringify(result);
      return slot && operation.kind === 'query' && !result.errors && session.cacheable
        ? slot.fill(text)
        : text;
    });
  });
}
