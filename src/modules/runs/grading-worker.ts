import { compileEpisode, type Episode } from '../../core/grading/episode.ts';
import { grade } from '../../core/grading/grader.ts';

export interface GradingTask extends Pick<Episode, 'spec' | 'hash'> {
  /** JSON. */
  observation: string;
}

const compiled = new Map<string, Episode>();

// A signal to the whole process group must not stop work that the server is draining.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

// Only the channel keeps this process alive, so it ends with its server.
process.on('message', ({ spec, hash, observation }: GradingTask) => {
  const episode = compiled.get(hash) ?? compileEpisode(spec);
  compiled.set(hash, episode);
  process.send?.(grade(episode, JSON.parse(observation)));
});
