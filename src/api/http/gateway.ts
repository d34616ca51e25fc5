import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../lib/errors.ts';
import { exceedsDepth, type Fields, quoteLongNumbers, valuesInText } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import { FairQueue, SizedQueues } from '../../lib/queues.ts';
import { type Credential, tenantOf } from '../../modules/auth/caller.ts';
import { RateLimiter } from '../../modules/auth/rate-limit.ts';
import type { ApiServices } from '../services.ts';
import { ReplyCache } from './reply-cache.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set by `Gateway.identify`. */
    credential: Credential | null;
  }
}

export const JSON_TYPE = 'application/json; charset=utf-8';

/** Parsed, a value takes as much memory as this many bytes of ordinary JSON do. */
const BYTES_PER_VALUE = 16;
/** A body this small takes little memory whatever its shape. */
const UNCOUNTED_BYTES = 4096;
/** Reads up to this cost, a page of about 40, never wait. */
const FREE_READ_COST = 4000;
/** Makes a read of two or three full pages count as moderate. */
const BYTES_PER_COST = 16;
const COST_PER_ROW = 100;
const utf8 = new TextDecoder('utf-8', { fatal: true });

export const bodyOf = (request: FastifyRequest) => (request.body as Buffer | undefined) ?? Buffer.alloc(0);

/** `text` has one character a byte: JSON's punctuation and digits read the same as in UTF-8. */
export function withLongNumbersQuoted(body: Buffer, text = body.toString('latin1')): Buffer {
  const exact = quoteLongNumbers(text);
  return exact.length === text.length ? body : Buffer.from(exact, 'latin1');
}

export function parseBody(body: Buffer): unknown {
  let value: unknown;
  try {
    value = JSON.parse(utf8.decode(body));
  } catch (error) {
    // The parser quotes the text near the fault, which may be a secret.
    const cause = (error as Error).message.replace(/, (\.\.\.)?".*$/s, '');
    throw new ApiError('malformed_json', `The body is not valid UTF-8 JSON: ${cause}`);
  }
  if (exceedsDepth(value, LIMITS.jsonDepth)) {
    throw new ApiError('payload_too_large', `The body is nested more than ${LIMITS.jsonDepth} deep.`);
  }
  return value;
}

export function setErrorHeaders(reply: FastifyReply, { status, details }: ApiError): void {
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (details.retryAfterSeconds) reply.header('retry-after', details.retryAfterSeconds);
}

/** What every API does with a request before it reaches a module. */
export class Gateway {
  readonly cache = new ReplyCache();
  private readonly limiter: RateLimiter | null;
  private readonly bodies = new SizedQueues();
  private readonly reads = new SizedQueues(new FairQueue(4, 2), new FairQueue(1, 1));

  constructor(readonly services: ApiServices) {
    const { rateLimit } = services.config;
    this.limiter = rateLimit === null ? null : new RateLimiter(rateLimit);
  }

  /** Checks the credential against the database and counts the request. Null if there is no live one. */
  async identify(request: FastifyRequest): Promise<Credential | null> {
    const { authorization } = request.headers;
    const credential = await this.services.authenticator.identify(authorization);
    request.credential = credential;
    if (credential) this.limiter?.admit(credential);
    else if (authorization) this.limiter?.admitFailedLogin(request.ip);
    else this.limiter?.admitAnonymous(request.ip);
    return credential;
  }

  /** Gives `work` a body that is safe to parse, once there is room in memory for it and for its reply. */
  withBody<Result>(request: FastifyRequest, work: (body: Buffer) => Promise<Result>): Promise<Result> {
    const sent = bodyOf(request);
    if (sent.length === 0) {
      const rows = Math.min(Number((request.query as Fields).limit) || 0, LIMITS.pageSize);
      return this.withCost(request, rows * COST_PER_ROW, () => work(sent));
    }
    const text = sent.toString('latin1');
    const body = withLongNumbersQuoted(sent, text);
    if (body.length <= UNCOUNTED_BYTES) return work(body);
    const values = valuesInText(text);
    if (values > LIMITS.jsonValues) {
      throw new ApiError('payload_too_large', `The body holds more than ${LIMITS.jsonValues} JSON values.`);
    }
    const weight = Math.max(body.length, values * BYTES_PER_VALUE);
    return this.bodies.run(tenantOf(request.credential), weight, () => work(body));
  }

  /** Runs only a few costly reads at a time, since each can hold tens of megabytes. */
  withCost<Result>(request: FastifyRequest, cost: number, work: () => Promise<Result>): Promise<Result> {
    if (cost <= FREE_READ_COST) return work();
    return this.reads.run(tenantOf(request.credential), cost * BYTES_PER_COST, work);
  }

  /** The base of the URLs that the server hands out. */
  baseUrl(request: FastifyRequest): string {
    return this.services.config.publicUrl ?? `${request.protocol}://${request.host}`;
  }

  /** Puts the cause of a server-side failure in the log, under the id that the caller was given. */
  logFailure(request: FastifyRequest, error: ApiError): void {
    if (error.cause)
      this.services.log.error({ requestId: request.id, code: error.code, err: error.cause }, error.message);
  }
}
