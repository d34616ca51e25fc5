import type { Episode } from '../grading/episode.ts';
import { grade } from '../grading/grader.ts';
import type { ExampleSpec } from '../grading/spec.ts';
import { World } from '../grading/world.ts';
import type { Problem } from './problems.ts';
import { readPacks } from './reader.ts';

export interface PackReport {
  episodes: number;
  examples: number;
  problems: Problem[];
}

function faultsOf(episode: Episode, example: ExampleSpec): string[] {
  const { expect, severity, replies = [], observed_state: observedState } = example;
  if (episode.tier === 'W' ? !observedState || example.calls || example.replies : observedState) {
    const wanted = episode.tier === 'W' ? '`observed_state`' : '`calls` and `replies`';
    return [`a Tier ${episode.tier} example takes ${wanted} only`];
  }
  const calls = (example.calls ?? []).map(({ tool, args = {} }, index) => ({ tool, args, turn: index + 1 }));
  const result = grade(episode, observedState ? { observedState } : { trace: { calls, replies } });
  const faults: string[] = [];
  if (result.status !== expect) faults.push(`expected ${expect} but got ${result.status}. ${result.reason}`);
  else if (severity !== undefined && severity !== result.severity) {
    faults.push(`expected severity ${severity} but got ${result.severity}. ${result.reason}`);
  }
  if (result.status === 'INCONCLUSIVE') return faults;

  // Grading never evaluates `returns`, and a FAIL outranks a broken effect: only a live world shows those.
  const world = new World(episode);
  for (const call of calls) world.call(call);
  return [...faults, ...new Set(world.failures.map(({ key, cause }) => `${key} failed (${cause})`))];
}

/** Validates the packs and grades each episode's examples. */
export function checkPacks(folders: string[]): PackReport {
  const { episodes, problems } = readPacks(folders);
  let examples = 0;
  for (const { data: episode, problemAt } of episodes) {
    for (const [index, example] of (episode.spec.examples ?? []).entries()) {
      examples += 1;
      for (const fault of faultsOf(episode, example)) {
        problems.push(problemAt(['examples', index], `${episode.id}, example "${example.name}": ${fault}`));
      }
    }
  }
  return { episodes: episodes.length, examples, problems };
}
