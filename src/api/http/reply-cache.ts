import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '../../lib/limits.ts';
import { currentMonth, type Micros } from '../../lib/time.ts';
import type { Credential } from '../../modules/auth/caller.ts';

interface Stored {
  revision: Micros;
  month: string;
  body: Buffer;
}

export interface CacheSlot {
  hit: Buffer | undefined;
  /** Offers the reply to the cache, and returns what to send. */
  fill(text: string): string | Buffer;
}

const ENTRY_OVERHEAD_BYTES = 256;
const SIGHTINGS = 16_384;

/**
 * Replies to reads, never stale. An entry answers only the key that it was made for, and only while the
 * account's revision, read with that key on every request, is the one that it was made at. The server's own
 * episodes and plans are fixed for the life of the process, and so of the cache.
 */
export class ReplyCache {
  private readonly replies: LRUCache<string, Stored>;
  /** Checksums of recent requests. A collision only lets a reply in early. */
  private readonly sighted = new Uint32Array(SIGHTINGS);

  constructor(private readonly maxBytes: number = LIMITS.replyCacheBytes) {
    this.replies = new LRUCache({
      maxSize: maxBytes,
      maxEntrySize: Math.ceil(maxBytes / 32),
      sizeCalculation: ({ body }, key) => body.length + key.length + ENTRY_OVERHEAD_BYTES,
    });
  }

  get bytes(): number {
    return this.replies.calculatedSize;
  }

  /** Null for the operator, whose reads span accounts and so have no one revision. */
  slot(credential: Credential | null, request: string): CacheSlot | null {
    if (!credential || !('caller' in credential) || !credential.caller.account) return null;
    const { keyHash, readOnly, account } = credential.caller;
    const { revision } = account;
    const month = currentMonth();
    const key = `${keyHash}${readOnly ? 'r' : 'w'}${request}`;
    const stored = this.replies.get(key);
    return {
      hit: stored?.revision === revision && stored.month === month ? stored.body : undefined,
      fill: (text) => {
        if (!stored && !this.deservesRoom(key)) return text;
        const body = Buffer.from(text);
        this.replies.set(key, { revision, month, body });
        return body;
      },
    };
  }

  /** Once it is half full, a request has to come twice, so that one-off reads do not push out the rest. */
  private deservesRoom(key: string): boolean {
    if (this.bytes < this.maxBytes / 2) return true;
    const checksum = crc32(key);
    const seen = this.sighted[checksum % SIGHTINGS] === checksum;
    this.sighted[checksum % SIGHTINGS] = checksum;
    return seen;
  }
}
