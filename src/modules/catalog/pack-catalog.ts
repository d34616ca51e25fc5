import { LRUCache } from 'lru-cache';
import { hashFor, INDEX_KEY, type IndexEntry } from '../../core/packs/stored.ts';
import { ApiError } from '../../lib/errors.ts';
import { isId } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database } from '../../storage/database.ts';
import type { Pack, Prisma } from '../../storage/generated/sqlite/client.ts';
import { packsOf } from '../auth/reach.ts';
import { aliasOf } from './library.ts';
import { type PackEpisode, packName } from './pack-episode.ts';

/** An account that reads packs. Without its salt, episodes go by their real ids. */
export interface Holder {
  id: string;
  aliasSalt?: string;
}

export const visibilityOf = ({ accountId }: Pick<Pack, 'accountId'>) => (accountId ? 'featured' : 'heldout');

/** The pack with this id or name among an account's. With no account, a name is that of one of the operator's. */
export function packCalled(accountId: string | undefined, pack: string): Prisma.PackWhereInput {
  const byName = { name: packName.safeParse(pack).data ?? '', ...(!accountId && { accountId: null }) };
  return { ...(isId(pack) ? { id: pack } : byName), ...(accountId && packsOf(accountId)) };
}

const lookUpPack = batchedLookup(
  (db, keys) =>
    Promise.all(
      keys.map(async (key) => {
        const [accountId, called] = JSON.parse(key);
        const where = packCalled(accountId ?? undefined, called);
        return { key, pack: await db.read((models) => models.pack.findFirst({ where })) };
      }),
    ),
  ({ key }) => key,
);

/** Requests that miss at once share one load. */
const loadingCache = <Value extends {}>(maxSize: number, sizeCalculation: (value: Value) => number) =>
  new LRUCache<string, Value, () => Promise<Value | undefined>>({
    maxSize,
    sizeCalculation,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: load }) => load(),
  });

/**
 * The episodes of pushed packs. Every look-up reads the pack's row, and what is cached is keyed by the
 * push or by its content, so no process is ever behind another.
 */
export class PackCatalog {
  private readonly indexes = loadingCache<Map<string, PackEpisode>>(
    10 * LIMITS.packEpisodes,
    ({ size }) => size + 1,
  );
  private readonly sources = loadingCache<string>(LIMITS.packBytes, ({ length }) => length);

  constructor(private readonly db: Database) {}

  /** By the ids that the holder knows, and in their order. A null holder is the operator. */
  async episodesOf(holder: Holder | null, pack: string): Promise<Map<string, PackEpisode>> {
    const episodes = await this.find(holder, pack);
    if (!episodes) throw new ApiError('pack_not_found');
    return episodes;
  }

  async findEpisode(holder: Holder | null, id: string): Promise<PackEpisode | undefined> {
    return (await this.find(holder, id.slice(0, id.indexOf(':'))))?.get(id);
  }

  async cachedSource(digest: string, load: () => Promise<string | undefined>): Promise<string> {
    const source = await this.sources.fetch(digest, { context: load });
    if (!source) throw new ApiError('spec_unavailable', 'The episode has just been changed or withdrawn.');
    return source;
  }

  private async find(holder: Holder | null, called: string) {
    const pack = (await lookUpPack(this.db, JSON.stringify([holder?.id, called])))?.pack;
    if (!pack) return undefined;
    const salt = holder?.aliasSalt;
    return this.indexes.fetch(`${pack.id} ${pack.pushedAt} ${salt}`, {
      context: () => this.loadIndex(pack, salt),
    });
  }

  private async loadIndex(pack: Pack, aliasSalt: string | undefined) {
    const index = await this.loadParts(pack, [INDEX_KEY]);
    if (!index) return undefined;
    const pairs = (JSON.parse(index) as IndexEntry[]).map((entry) => {
      const episode = this.episodeOf(pack, entry);
      return [aliasSalt === undefined ? episode.id : episode.refFor(aliasSalt), episode] as const;
    });
    return new Map(pairs.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  private episodeOf(pack: Pack, { id: ownId, digest, parts, ...heading }: IndexEntry): PackEpisode {
    const id = `${pack.id}:${ownId}`;
    const visibility = visibilityOf(pack);
    return {
      ...heading,
      id,
      visibility,
      hash: hashFor(digest),
      refFor: (aliasSalt) => `${pack.name}:${visibility === 'heldout' ? aliasOf(aliasSalt, id) : ownId}`,
      source: () =>
        this.cachedSource(digest, () => this.loadParts(pack, parts).then((json) => json && `[${json}]`)),
    };
  }

  /** With commas between them. Undefined if a push or a removal has taken one away. */
  private async loadParts({ id: packId }: Pack, keys: string[]): Promise<string | undefined> {
    const rows = await this.db.read((models) =>
      models.packPart.findMany({ where: { packId, key: { in: keys } } }),
    );
    const parts = keys.map((key) => rows.find((row) => row.key === key)?.json);
    return parts.includes(undefined) ? undefined : parts.join();
  }
}
