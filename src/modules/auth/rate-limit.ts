import { LRUCache } from 'lru-cache';
import { ApiError } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { Credential } from './caller.ts';

const WINDOW_MS = 60_000;

/** Counts this process's requests in one-minute windows. */
export class RateLimiter {
  private readonly windows = new LRUCache<string, { endsAt: number; count: number }>({ max: 50_000 });

  constructor(private readonly perMinute: number) {}

  /** A viewer token counts against its key, so that minting tokens buys no more requests. */
  admit(credential: Credential): void {
    this.count(
      'runId' in credential ? credential.runId : credential.caller.keyHash,
      this.perMinute,
      'requests',
    );
  }

  admitAnonymous(address: string): void {
    this.count(`anonymous ${address}`, this.perMinute, 'requests without a credential');
  }

  /** Has its own count, so that a neighbour's bad key never locks out a good one. */
  admitFailedLogin(address: string): void {
    this.count(`failed ${address}`, Math.min(this.perMinute, LIMITS.failedLoginsPerMinute), 'failed logins');
  }

  private count(key: string, limit: number, what: string): void {
    const time = Date.now();
    let window = this.windows.get(key);
    if (!window || window.endsAt <= time) {
      window = { endsAt: time + WINDOW_MS, count: 0 };
      this.windows.set(key, window);
    }
    if (++window.count <= limit) return;
    const retryAfterSeconds = Math.ceil((window.endsAt - time) / 1000);
    const message = `More than ${limit} ${what} in a minute. Try again in ${retryAfterSeconds} s.`;
    throw new ApiError('rate_limited', message, { retryAfterSeconds });
  }
}
