import { LRUCache } from 'lru-cache';
import type { Episode } from '../../core/grading/episode.ts';
import { compileEpisode } from '../../core/grading/episode.ts';
import type { Database } from '../../storage/database.ts';
import { sql } from '../../storage/sql.ts';
import type { Library } from './library.ts';

const saveVersion = (episode: Episode) => sql`
  INSERT INTO "EpisodeVersion" ("hash", "spec") VALUES (${episode.hash}, ${JSON.stringify({ ...episode.spec, examples: undefined })})
  ON CONFLICT ("hash") DO NOTHING`;

/** Keeps each version of an episode that a run has used, so that the run outlives a change to the packs. */
export class EpisodeVersions {
  private readonly kept = new WeakSet<Episode>();
  private readonly compiled = new LRUCache<string, Episode>({ max: 100 });

  constructor(
    private readonly db: Database,
    private readonly library: Library,
  ) {}

  /** Call it before a run of the episode is stored. */
  async keep(episode: Episode): Promise<void> {
    if (this.kept.has(episode)) return;
    await this.db.writeSql(async (transaction) => transaction.run(saveVersion(episode)));
    this.kept.add(episode);
  }

  /** The version that a run met. Undefined for a run from before versions were kept, if that one is gone. */
  async find({ episodeId, specHash }: { episodeId: string; specHash: string }): Promise<Episode | undefined> {
    const served = this.library.byId.get(episodeId);
    const known = served?.hash === specHash ? served : this.compiled.get(specHash);
    if (known) return known;
    const stored = await this.db.read((models) =>
      models.episodeVersion.findUnique({ where: { hash: specHash } }),
    );
    const episode = stored ? compileEpisode(JSON.parse(stored.spec)) : undefined;
    if (episode) this.compiled.set(specHash, episode);
    return episode;
  }
}
