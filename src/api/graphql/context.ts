import DataLoader from 'dataloader';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Verdict } from '../../core/verdict/verdict.ts';
import type { Page } from '../../lib/paging.ts';
import { type Caller, type Credential, callerOf } from '../../modules/auth/caller.ts';
import { pageVerdictsOfEach, type VerdictPageArgs } from '../../modules/runs/pages.ts';
import type { Services } from '../../server/services.ts';
import type { Gateway } from '../http/gateway.ts';

/** One request. Its loaders batch and never cache, so a subscription does not go stale. */
export class Session {
  readonly services: Services;
  readonly credential: Credential | null;
  /** A resolver that reads anything outside the caller's account turns this off. */
  cacheable = true;
  private verdictLoaders: Map<string, DataLoader<string, Page<Verdict>>> | undefined;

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
    return callerOf(this.credential);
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

  verdictsOf(agentId: string, args: VerdictPageArgs): Promise<Page<Verdict>> {
    this.verdictLoaders ??= new Map();
    const key = JSON.stringify(args);
    const loader =
      this.verdictLoaders.get(key) ??
      new DataLoader((ids: readonly string[]) => pageVerdictsOfEach(this.services, this.caller, ids, args), {
        cache: false,
      });
    this.verdictLoaders.set(key, loader);
    return loader.load(agentId);
  }
}

/** Yoga copies its context, so the session is a member of it and not the whole. */
export interface Context {
  session: Session;
}
