import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseJson } from '../../lib/json.ts';

export interface HttpRequest {
  method: string;
  headers?: OutgoingHttpHeaders;
  body?: string;
  timeoutMs: number;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Undefined if it is not JSON. */
  body: unknown;
}

/** Not fetch, whose loading would double a command's time. No redirect is followed, so no key strays. */
export async function send(url: string, { body, timeoutMs, ...options }: HttpRequest): Promise<HttpReply> {
  const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
  const sent = request(url, { ...options, signal: AbortSignal.timeout(timeoutMs) });
  // An error that comes once the reply has begun ends the reply's stream too.
  sent.on('error', () => {});
  const [reply] = (await once(sent.end(body), 'response')) as [IncomingMessage];
  return { status: reply.statusCode as number, headers: reply.headers, body: parseJson(await text(reply)) };
}
