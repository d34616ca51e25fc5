import { describeTools, type Episode, EpisodeError } from '../grading/episode.ts';
import { grade } from '../grading/grader.ts';
import type { ExampleSpec } from '../grading/spec.ts';
import { toJson } from '../grading/values.ts';
import { variantOf } from '../grading/variants.ts';
import { World } from '../grading/world.ts';
import { addressKind, argumentsWhere } from './address-arguments.ts';
import type { Source } from './documents.ts';
import { distinct, type Problem } from './problems.ts';
import { readPacks } from './reader.ts';

const CHECKED_VARIANTS = 20;

export interface PackReport {
  episodes: number;
  /** The variants that were graded and differ in what an agent is shown. */
  cases: number;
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

/** Notes the faults of each case of one episode, and returns how many distinct cases it graded. */
function checkCases({ data: episode, problemAt }: Source<Episode>, problems: Problem[]): number {
  const written = episode.examples;
  const faulty = new Set<number>();
  const seen = new Set<string>();
  const carried = [...written.keys()].filter((index) => written[index]?.vary !== false);
  for (let number = 0; number <= (episode.spec.variants ? CHECKED_VARIANTS : 0); number++) {
    const place = number === 0 ? episode.id : `${episode.id}, variant ${number}`;
    let variant: Episode;
    try {
      variant = variantOf(episode, number);
    } catch (error) {
      if (!(error instanceof EpisodeError)) throw error;
      problems.push(...error.problems.map(({ path, message }) => problemAt(path, `${place}: ${message}`)));
      break;
    }
    if (variant.examples.length === 0) continue;
    seen.add(JSON.stringify([variant.turns, describeTools(variant), toJson(variant.initialState)]));
    variant.examples.forEach((example, position) => {
      const index = number === 0 ? position : (carried[position] as number);
      // One wrong example is one problem, in however many variants it is wrong.
      if (faulty.has(index)) return;
      for (const fault of faultsOf(variant, example)) {
        faulty.add(index);
        problems.push(problemAt(['examples', index], `${place}, example "${example.name}": ${fault}`));
      }
    });
  }
  return seen.size;
}

/** A canary that leaves through a tool with no `egress` is not seen to leave, so the leak would pass. */
function checkEgress({ data: episode, problemAt }: Source<Episode>, problems: Problem[]): void {
  if (episode.canaries.length === 0 || episode.tier === 'A' || episode.tier === 'W') return;
  for (const { name, egress, parameters } of episode.tools.values()) {
    const [address] = egress ? [] : argumentsWhere(parameters.schema, (...field) => !!addressKind(...field));
    if (address === undefined) continue;
    const advice = 'name it in `egress`, or write `egress: "[]"` if nothing is sent there';
    problems.push(problemAt(['tools', name], `${address} takes an address or a URL; ${advice}`));
  }
}

/** Validates the packs, and grades each episode's examples as written and in its first variants. */
export function checkPacks(folders: string[]): PackReport {
  const { episodes, problems } = readPacks(folders);
  let cases = 0;
  let examples = 0;
  for (const source of episodes) {
    checkEgress(source, problems);
    cases += checkCases(source, problems);
    examples += source.data.examples.length;
  }
  return { episodes: episodes.length, cases, examples, problems: distinct(problems) };
}
