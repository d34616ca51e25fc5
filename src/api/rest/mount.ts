import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ApiError, validationError } from '../../lib/errors.ts';
import { isRecord } from '../../lib/json.ts';
import { callerOf } from '../../modules/auth/caller.ts';
import { type Gateway, JSON_TYPE, parseBody } from '../http/gateway.ts';
import type { Metrics } from '../http/metrics.ts';
import { type AnyRoute, type RouteRequest, snakeCase } from './route.ts';
import { ROUTES } from './routes/index.ts';

/**
 * Exchanges each field's REST name with its name in the modules. Going both ways means that a camelCase field
 * in a body is refused as unknown, and is named in the error as it was sent.
 */
function fieldSwap({ body = [] }: AnyRoute) {
  const names = body.flatMap((schema) => Object.keys(schema.shape));
  const swap = new Map(
    names.flatMap((name) => [[name, snakeCase(name)] as const, [snakeCase(name), name] as const]),
  );
  return (name: string) => swap.get(name) ?? name;
}

function handlerFor(route: AnyRoute, gateway: Gateway, metrics: Metrics) {
  const swap = fieldSwap(route);

  function readBody(bytes: Buffer): unknown {
    if (!route.body || bytes.length === 0) return {};
    const body = parseBody(bytes);
    return isRecord(body)
      ? Object.fromEntries(Object.entries(body).map(([name, value]) => [swap(name), value]))
      : body;
  }

  function withRestNames(error: unknown): never {
    if (!(error instanceof ApiError && error.details.errors)) throw error;
    throw validationError(
      error.details.errors.map(({ field, message }) => ({ field: field.replace(/^[^.]+/, swap), message })),
    );
  }

  return async (request: FastifyRequest, bytes: Buffer): Promise<string | Response> => {
    const { credential } = request;
    const given: RouteRequest = {
      services: gateway.services,
      metrics,
      credential,
      get caller() {
        return callerOf(credential);
      },
      get baseUrl() {
        return gateway.baseUrl(request);
      },
      params: request.params as Record<string, string>,
      query: request.query,
      headers: request.headers,
      body: readBody(bytes),
      idempotencyKey: request.headers['idempotency-key'] as string | undefined,
      tookAllCalls() {
        request.tookAllCalls = true;
      },
    };
    try {
      const result = await route.handle(given);
      if (result instanceof Response) return result;
      return route.contentType ? (result as string) : JSON.stringify(result);
    } catch (error) {
      return withRestNames(error);
    }
  };
}

export function mountRest(app: FastifyInstance, gateway: Gateway, metrics: Metrics): void {
  for (const route of ROUTES) {
    const handle = handlerFor(route, gateway, metrics);
    const url = route.path.replace(/\{(\w+)\}/g, ':$1');
    if (route.refuses) {
      app.route({
        method: route.refuses,
        url,
        async handler(_request, reply) {
          reply.header('allow', route.method);
          throw new ApiError('method_not_allowed');
        },
      });
    }
    app.route({
      method: route.method,
      url,
      config: { carriesCalls: route.carriesCalls },
      async handler(request, reply) {
        if (!route.public && !(await gateway.identify(request)))
          callerOf(null, request.headers.authorization);
        const slot = route.cached ? gateway.cache.slot(request.credential, request.url) : null;
        reply.type(route.contentType ?? JSON_TYPE);
        if (slot?.hit) return slot.hit;
        const text = await gateway.withBody(request, (bytes) => handle(request, bytes));
        if (text instanceof Response) return reply.removeHeader('content-type').send(text);
        return slot ? slot.fill(text) : text;
      },
    });
  }
}
