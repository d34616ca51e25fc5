import type { FastifyReply, FastifyRequest } from 'fastify';
import pLimit from 'p-limit';
import type { Credential } from '../auth/caller.ts';
import { RateLimiter } from '../auth/rate-limit.ts';
import { ApiError } from '../errors.ts';
import { exceedsDepth } from '../json.ts';
import { LIMITS } from '../limits.ts';
import type { Services } from '../services.ts';
import { ReplyCache } from './reply-cache.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set by `Gateway.identify`. */
    credential: Credential | null;
  }
}

export const JSON_TYPE = 'application/json; charset=utf-8';

const LARGE_BODY_BYTES = 256 * 1024;
const utf8 = new TextDecoder('utf-8', { fatal: true });

export const bodyOf = (request: FastifyRequest) => (request.body as Buffer | undefined) ?? Buffer.alloc(0);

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

/** What every door does with a request before it reaches a feature. */
export class Gateway {
  readonly cache = new ReplyCache();
  private readonly limiter: RateLimiter | null;
  // Parsed JSON is many times the size of its bytes, so only a few large bodies are parsed at a time.
  private readonly largeBodies = pLimit(2);

  constructor(readonly services: Services) {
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

  withBody<Result>(request: FastifyRequest, work: (body: Buffer) => Promise<Result>): Promise<Result> {
    const body = bodyOf(request);
    return body.length > LARGE_BODY_BYTES ? this.largeBodies(work, body) : work(body);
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
