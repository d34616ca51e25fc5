import { LRUCache } from 'lru-cache';
import type { Episode } from '../../core/grading/episode.ts';
import { compileEpisode } from '../../core/grading/episode.ts';
import { digestOf, hashFor, isPushed, type PushedVersion } from '../../core/packs/stored.ts';
import type { Database } from '../../storage/database.ts';
import { sql } from '../../storage/sql.ts';
import type { Library } from './library.ts';
import type { PackCatalog } from './pack-catalog.ts';
import { inPack, type ServedEpisode } from './pack-episode.ts';

const saveVersion = (hash: string, spec: string) =>
  sql`INSERT INTO "EpisodeVersion" ("hash", "spec") VALUES (${hash}, ${spec}) ON CONFLICT ("hash") DO NOTHING`;

/** The terms of a run that say which version it met. */
type Met = Pick<ServedEpisode, 'tier' | 'rewardVersion'> & { episodeId: string; specHash: string };

/** Keeps each version of an episode that a run has used, so that the run outlives a change to the packs. */
export class EpisodeVersions {
  private readonly kept = new WeakSet<ServedEpisode>();
  private readonly compiled = new LRUCache<string, Episode>({ max: 100 });

  constructor(
    private readonly db: Database,
    private readonly library: Library,
    private readonly packs: PackCatalog,
  ) {}

  /** Call it before a run of the episode is stored. */
  async keep(episode: ServedEpisode): Promise<void> {
    if (this.kept.has(episode)) return;
    const save = isPushed(episode)
      ? saveVersion(digestOf(episode.hash), await episode.source())
      : saveVersion(episode.hash, JSON.stringify({ ...episode.spec, examples: undefined }));
    await this.db.writeSql(async (transaction) => transaction.run(save));
    this.kept.add(episode);
  }

  /** The version that a run met. Undefined for a run from before versions were kept, if that one is gone. */
  async find({
    episodeId,
    specHash,
    tier,
    rewardVersion,
  }: Met): Promise<Episode | PushedVersion | undefined> {
    if (inPack(episodeId)) {
      const digest = digestOf(specHash);
      const source = () => this.packs.cachedSource(digest, () => this.stored(digest));
      return { tier, rewardVersion, hash: hashFor(digest), source };
    }
    const served = this.library.byId.get(episodeId);
    const known = served?.hash === specHash ? served : this.compiled.get(specHash);
    if (known) return known;
    const stored = await this.stored(specHash);
    const episode = stored ? compileEpisode(JSON.parse(stored)) : undefined;
    if (episode) this.compiled.set(specHash, episode);
    return episode;
  }

  private async stored(hash: string): Promise<string | undefined> {
    return (await this.db.read((models) => models.episodeVersion.findUnique({ where: { hash } })))?.spec;
  }
}
