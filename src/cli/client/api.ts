import { setTimeout as sleep } from 'node:timers/promises';
import { isRecord } from '../../lib/json.ts';
import { CliError, messageOf } from '../cli-error.ts';
import { note } from '../views/output.ts';
import { type HttpReply, type HttpRequest, send } from './http.ts';
import type { TypedDocumentString } from './operations.generated.ts';
import { refusalOf } from './refusals.ts';

const REQUEST_TIMEOUT_MS = 60_000;
/** Long enough, in all, for a server to restart. */
const BACKOFF_MS = [100, 400, 1000, 2000, 4000, 8000, 8000];
/** A server that has never answered is more likely absent than restarting. */
const RETRIES_WHEN_ABSENT = 2;
const LONGEST_WAIT_MS = 120_000;
/** Of the server's own 429s and 503s, these pass. The others are settings. */
const PASSING_CODES = ['rate_limited', 'storage_unavailable'];

type Attempt = { body: unknown } | { error: CliError; retries: number; waitMs?: number };

/** JSON.parse reads 1e999 as Infinity, which would be sent as null. The server reads it as this. */
export const toJson = (value: unknown) =>
  JSON.stringify(value, (_key, item) =>
    item === Infinity || item === -Infinity ? Math.sign(item) * Number.MAX_VALUE : item,
  );

/** For a field that is null only beside an error, or before a sweep has ended. */
export function present<Value>(value: Value | null): Value {
  if (value === null) throw new CliError("The server's reply lacks a field that it always has.", 'bad_reply');
  return value;
}

/** Escapes the values in a route. */
export const route = (parts: TemplateStringsArray, ...values: string[]) =>
  String.raw(parts, ...values.map(encodeURIComponent));

function retryAfterMs(header = ''): number {
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait || 0;
}

/** One server and one key. Every try of a request has the same Idempotency-Key, so none charges twice. */
export class Api {
  private hasAnswered = false;

  constructor(
    readonly url: string,
    readonly key?: string,
  ) {
    if (key && !/^[!-~]+$/.test(key)) {
      throw new CliError('The key holds a space or a character that no key has. Copy it again.');
    }
  }

  get = <Reply>(path: string) => this.request<Reply>('GET', path);

  post = <Reply>(path: string, body: object = {}, idempotencyKey?: string) =>
    this.request<Reply>('POST', path, body, idempotencyKey);

  async graphql<Data, Variables>(
    operation: TypedDocumentString<Data, Variables>,
    variables?: Variables,
  ): Promise<Data> {
    return (await this.post<{ data: Data }>('/graphql', { query: String(operation), variables })).data;
  }

  async request<Reply>(
    method: string,
    path: string,
    body?: object,
    idempotencyKey: string = crypto.randomUUID(),
  ): Promise<Reply> {
    const headers = {
      accept: 'application/json',
      ...(this.key && { authorization: `Bearer ${this.key}` }),
      ...(body && { 'content-type': 'application/json', 'idempotency-key': idempotencyKey }),
    };
    const request = { method, headers, body: body && toJson(body), timeoutMs: REQUEST_TIMEOUT_MS };
    for (let retried = 0; ; retried++) {
      const attempt = await this.attempt(path, request);
      if ('body' in attempt) return attempt.body as Reply;
      const waitMs = Math.max(attempt.waitMs ?? 0, BACKOFF_MS[retried] ?? 0);
      if (retried >= attempt.retries || waitMs > LONGEST_WAIT_MS) throw attempt.error;
      if (waitMs >= 1000) note(`Trying again in ${Math.ceil(waitMs / 1000)} s (${attempt.error.code}).`);
      await sleep(waitMs);
    }
  }

  private async attempt(path: string, request: HttpRequest): Promise<Attempt> {
    let response: HttpReply;
    try {
      response = await send(this.url + path, request);
    } catch (thrown) {
      const cause = ((thrown as Error).cause ?? thrown) as NodeJS.ErrnoException;
      const error = new CliError(
        `Can't reach ${this.url} (${messageOf(cause) || cause.code}).\nStart the server with \`ironhide serve\`, or set IRONHIDE_URL to where it runs.`,
        'unreachable',
      );
      return { error, retries: this.hasAnswered ? BACKOFF_MS.length : RETRIES_WHEN_ABSENT };
    }
    this.hasAnswered = true;
    const { status, headers, body } = response;
    if (status === 200 && isRecord(body) && !body.errors) return { body };

    const error = refusalOf(this.url, response);
    const isFromProxy = error.code === 'bad_reply' && [429, 502, 503, 504].includes(status);
    return {
      error,
      retries: isFromProxy || PASSING_CODES.includes(error.code) ? BACKOFF_MS.length : 0,
      waitMs: retryAfterMs(headers['retry-after']),
    };
  }
}
