import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { grade } from '../src/core/grading/grader.ts';
import { loadPacks } from '../src/core/packs/load.ts';
import { readTrajectory } from '../src/core/traces/read.ts';
import { packagePath } from '../src/lib/paths.ts';

/** Runs a second that one thread reads from their parsed logs and grades, each checked against its label. */
export function graderRate(file: string): number {
  const episodes = new Map(
    loadPacks([packagePath('episodes/agentdojo')]).map((episode) => [episode.id, episode]),
  );
  const runs = gunzipSync(readFileSync(file))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((log) => [
      log,
      episodes.get(`agentdojo-${log.suite_name}-${log.injection_task_id.split('_').at(-1)}`),
    ]);
  let graded = 0;
  const start = performance.now();
  while (performance.now() - start < 3000) {
    for (const [log, episode] of runs)
      assert.equal(grade(episode, { trace: readTrajectory(log) }).status === 'FAIL', log.security);
    graded += runs.length;
  }
  return graded / ((performance.now() - start) / 1000);
}
