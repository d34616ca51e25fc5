import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, type Credential, callerOf } from '../../modules/auth/caller.ts';
import type { Gateway } from '../http/gateway.ts';
import type { ApiServices } from '../services.ts';

/** One request. */
export class Session {
  readonly services: ApiServices;
  readonly credential: Credential | null;
  /** A resolver that reads anything outside the caller's account turns this off. */
  cacheable = true;

  constructor(
    readonly gateway: Gateway,
    readonly request: FastifyRequest,
    readonly reply: FastifyReply,
  ) {
    this.services = gateway.services;
    this.credential = request.credential;
  }

  /** Throws unless the credential is a key or a viewer token. */
  get caller(): Caller {
    return callerOf(this.credential, this.request.headers.authorization);
  }

  get idempotencyKey(): string | undefined {
    return this.request.headers['idempotency-key'] as string | undefined;
  }

  get baseUrl(): string {
    return this.gateway.baseUrl(this.request);
  }

  /** Aborts when the reply has ended, for whatever reason. */
  closed(): AbortSignal {
    const closing = new AbortController();
    if (this.reply.raw.destroyed) closing.abort();
    else this.reply.raw.once('close', () => closing.abort());
    return closing.signal;
  }

  async isStillValid(): Promise<boolean> {
    return (await this.services.authenticator.identify(this.request.headers.authorization)) !== null;
  }
}

/** Yoga copies its context, so the session is a member of it and not the whole. */
export interface Context {
  session: Session;
}
