import { LRUCache } from 'lru-cache';
import { compileEpisode, type Episode } from '../../core/grading/episode.ts';
import { grade } from '../../core/grading/grader.ts';
import { variantOf } from '../../core/grading/variants.ts';

export interface GradingTask extends Pick<Episode, 'spec' | 'hash'> {
  variant: number;
  /** JSON. */
  observation: string;
}

const compiled = new LRUCache<string, Episode>({ max: 100 });

// A signal to the whole process group must not stop work that the server is draining.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

// Only the channel keeps this process alive, so it ends with its server.
process.on('message', ({ spec, hash, variant, observation }: GradingTask) => {
  const episode = compiled.get(hash) ?? compileEpisode(spec);
  compiled.set(hash, episode);
  process.send?.(grade(variantOf(episode, variant), JSON.parse(observation)));
});
