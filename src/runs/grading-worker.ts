import { compileEpisode, type Episode } from '../grading/episode.ts';
import type { Grade } from '../grading/grade.ts';
import { grade } from '../grading/grader.ts';

export interface GradingTask extends Pick<Episode, 'spec' | 'hash'> {
  /** JSON. */
  observation: string;
}

const compiled = new Map<string, Episode>();

export default function gradeInWorker({ spec, hash, observation }: GradingTask): Grade {
  const episode = compiled.get(hash) ?? compileEpisode(spec);
  compiled.set(hash, episode);
  return grade(episode, JSON.parse(observation));
}
