import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Micros } from '../../lib/time.ts';
import { tick } from '../../lib/time.ts';
import { bearerOf } from '../../modules/auth/authenticator.ts';
import { claimedRunOf } from '../../modules/auth/tokens.ts';
import type { RefusedCalls, SentCall } from '../../modules/live/refusals.ts';
import { parseBody, withLongNumbersQuoted } from './gateway.ts';

/** Reading a refused request must stay cheap. A call in a larger one can't be matched with its retry. */
const MOST_BYTES_READ = 1024 * 1024;
const MOST_RUNS_NAMED = 100;

/** How a route carries tool calls. */
export interface CallCarrier {
  /** Text that every request with a call has, on a route that also takes other requests. */
  marker?: string;
  /** The calls in a parsed body. Throws if it cannot tell. */
  callsIn(body: unknown): SentCall[];
}

declare module 'fastify' {
  interface FastifyContextConfig {
    carriesCalls?: CallCarrier | undefined;
  }
  interface FastifyRequest {
    arrivedAt: Micros;
    /** Set once the request is known to have lost no call. */
    tookAllCalls: boolean;
  }
}

function sentCalls(request: FastifyRequest, { marker = '', callsIn }: CallCarrier): SentCall[] {
  const { run_id: runId } = request.params as { run_id?: string };
  const body = request.method === 'GET' ? Buffer.from(JSON.stringify(request.query)) : request.body;
  const { 'content-length': length, 'transfer-encoding': chunked } = request.headers;
  if (!Buffer.isBuffer(body)) return chunked || Number(length) > 0 ? [{ runId }] : [];
  // A run token only sends calls. JSON may write the marker's slash with a backslash before it.
  const isRunToken = claimedRunOf(bearerOf(request.headers.authorization) ?? '') !== undefined;
  if (!isRunToken && !marker.split('/').every((part) => body.includes(part))) return [];
  try {
    if (body.length <= MOST_BYTES_READ)
      return callsIn(parseBody(withLongNumbersQuoted(body))).map((call) => ({ runId, ...call }));
  } catch {
    // It may have held a call all the same.
  }
  const named = runId ? [runId] : [...new Set(body.toString('latin1').match(/run_[0-9a-f]{32}/g))];
  return named.length > 0 && named.length <= MOST_RUNS_NAMED ? named.map((runId) => ({ runId })) : [{}];
}

/** Notes every tool call that a request carried and the server did not record, whatever turned it away. */
export function noteLostCalls(app: FastifyInstance, refused: RefusedCalls): void {
  function note(request: FastifyRequest, carrier: CallCarrier) {
    const { authorization } = request.headers;
    if (!authorization) return;
    for (const call of sentCalls(request, carrier)) refused.add(authorization, call, request.arrivedAt);
  }

  app.decorateRequest('arrivedAt', 0);
  app.decorateRequest('tookAllCalls', false);
  app.addHook('onRoute', (route) => {
    const carrier = route.config?.carriesCalls;
    if (!carrier) return;
    route.onRequest = (request, _reply, done) => {
      request.arrivedAt = tick();
      done();
    };
    // This runs even if the sender has hung up.
    route.onSend = (request, _reply, payload, done) => {
      if (!request.tookAllCalls) note(request, carrier);
      done(null, payload);
    };
  });
}
