import { randomBytes } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import cors from '@fastify/cors';
import Fastify, { type FastifyError, type FastifyReply, type FastifyRequest } from 'fastify';
import { graphqlErrorOf } from '../api/graphql/errors.ts';
import { GRAPHQL_PATH, mountGraphql } from '../api/graphql/mount.ts';
import { mountConsole } from '../api/http/console.ts';
import { Gateway, JSON_TYPE, setErrorHeaders } from '../api/http/gateway.ts';
import { noteLostCalls } from '../api/http/lost-calls.ts';
import { createMetrics } from '../api/http/metrics.ts';
import { paceUploads } from '../api/http/uploads.ts';
import { mountRest } from '../api/rest/mount.ts';
import type { Problem } from '../api/rest/problem.ts';
import { ApiError, toApiError } from '../lib/errors.ts';
import { LIMITS } from '../lib/limits.ts';
import type { Services } from './services.ts';

function refusalOf(error: FastifyError | ApiError): ApiError {
  if (error instanceof ApiError || !error.statusCode || error.statusCode >= 500) return toApiError(error);
  if (error.statusCode === 413)
    return new ApiError('payload_too_large', `The body is over ${LIMITS.bodyBytes} bytes.`);
  // Fastify's own messages quote the URL, where a careless client may have put a key.
  return new ApiError(error.statusCode === 415 ? 'unsupported_media_type' : 'bad_request');
}

const problemOf = ({ code, status, message, details }: ApiError, requestId: string): Problem => ({
  type: 'about:blank',
  title: STATUS_CODES[status] as string,
  status,
  code,
  detail: message,
  errors: details.errors,
  checkout_url: details.checkoutUrl,
  request_id: requestId,
});

/** Mounts every API on one HTTP server. */
export async function createApp(services: Services) {
  const { config, log, db, stopping } = services;
  const gateway = new Gateway(services);
  const metrics = createMetrics(gateway.cache);
  db.events.on('statement', () => metrics.statements.inc());

  function refuse(failure: FastifyError | ApiError, request: FastifyRequest, reply: FastifyReply) {
    const error = refusalOf(failure);
    gateway.logFailure(request, error);
    // Fastify would hang up on a body that it has not read, and its sender would never hear why.
    reply.removeHeader('connection');
    setErrorHeaders(reply.status(error.status), error);
    if (request.routeOptions.url === GRAPHQL_PATH)
      reply.type(JSON_TYPE).send({ errors: [graphqlErrorOf(error)] });
    else
      reply.type('application/problem+json').send(Buffer.from(JSON.stringify(problemOf(error, request.id))));
  }

  function begin(request: FastifyRequest, reply: FastifyReply) {
    reply.header('x-request-id', request.id).header('cache-control', 'no-store');
  }

  function end(request: FastifyRequest, { statusCode: status, elapsedTime }: FastifyReply) {
    // The pattern and not the URL, which is the caller's text.
    const route = `${request.method} ${request.routeOptions.url ?? '(none)'}`;
    const { credential } = request;
    const accountId = credential && 'caller' in credential ? credential.caller.account?.id : undefined;
    metrics.requests.observe({ route, status }, elapsedTime / 1000);
    log.info({ requestId: request.id, route, status, ms: Math.round(elapsedTime), accountId });
    if (stopping.aborted) setImmediate(() => app.server.closeIdleConnections());
  }

  const processId = randomBytes(6).toString('hex');
  let requests = 0;
  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    requestTimeout: 120_000,
    // Requests that arrive on open connections while the server drains are answered.
    return503OnClosing: false,
    trustProxy: config.trustedProxies.length > 0 && config.trustedProxies,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 16 * 1024 },
    genReqId: () => `${processId}-${(++requests).toString(36)}`,
    // These come before routing, and so skip the hooks.
    frameworkErrors(error, request, reply) {
      begin(request, reply);
      refuse(error, request, reply);
      end(request, reply);
    },
  });
  app.decorateRequest('credential', null);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  app.setErrorHandler(refuse);
  app.setNotFoundHandler((request, reply) => refuse(new ApiError('route_not_found'), request, reply));

  app.addHook('onRequest', (request, reply, done) => {
    begin(request, reply);
    done();
  });
  app.addHook('onResponse', (request, reply, done) => {
    end(request, reply);
    done();
  });

  if (config.corsOrigins.length > 0) {
    await app.register(cors, {
      origin: config.corsOrigins,
      methods: ['GET', 'POST', 'PATCH', 'DELETE'],
      exposedHeaders: ['retry-after', 'x-request-id'],
      maxAge: 600,
    });
  }
  paceUploads(app, gateway);
  noteLostCalls(app, services.witness.refused);
  mountRest(app, gateway, metrics);
  mountGraphql(app, gateway);
  mountConsole(app);
  return app;
}
