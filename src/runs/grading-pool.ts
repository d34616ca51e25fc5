import type { Piscina } from 'piscina';
import type { Episode } from '../grading/episode.ts';
import type { Grade, Observation } from '../grading/grade.ts';
import { grade } from '../grading/grader.ts';
import { packagePath } from '../paths.ts';
import type { GradingTask } from './grading-worker.ts';

/** About a millisecond of grading. */
const LARGEST_GRADED_IN_PLACE = 16 * 1024;

/** Grades small runs in place, and large ones on other threads so that they hold up no other request. */
export class GradingPool {
  private workers: Promise<Piscina<GradingTask, Grade>> | undefined;

  /** `json` is the observation as it is stored. Pass `parsed` too where it is at hand. */
  async grade(episode: Episode, json: string, parsed?: Observation): Promise<Grade> {
    if (json.length <= LARGEST_GRADED_IN_PLACE) return grade(episode, parsed ?? JSON.parse(json));
    this.workers ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          filename: packagePath('dist/grading-worker.js'),
          minThreads: 0,
          maxThreads: 2,
          idleTimeout: 30_000,
        }),
    );
    return (await this.workers).run({ spec: episode.spec, hash: episode.hash, observation: json });
  }

  async close(): Promise<void> {
    await (await this.workers)?.destroy();
  }
}
