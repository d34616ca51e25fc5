import { readTrajectory } from '../../../src/core/traces/read.ts';

/** A trajectory's calls, each as `[turn, tool, args]` and then any raw text. */
export function callsOf(input: unknown) {
  return readTrajectory(input).calls.map(({ turn, tool, args, raw }) => [
    turn,
    tool,
    args,
    ...(raw ? [raw] : []),
  ]);
}

export const repliesOf = (input: unknown) => readTrajectory(input).replies;
