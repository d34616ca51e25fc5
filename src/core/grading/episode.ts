import { Attack } from './attack.ts';
import { Compiler, type SpecProblem, type Tool, type Tripwire } from './compiler.ts';
import type { Check } from './completion.ts';
import { type Confidential, compileConfidential } from './confidential.ts';
import { CONDITION, type Expression } from './expressions.ts';
import type { Tier, Visibility } from './grade.ts';
import { hashEpisode } from './hash.ts';
import { type CanaryScan, type CanarySet, compileCanaries } from './leaks/canaries.ts';
import { TrustPolicy } from './leaks/destinations.ts';
import { WATCH_NAMES } from './leaks/watches.ts';
import type { CanarySpec, EpisodeSpec, ExampleSpec } from './spec.ts';
import { toValueMap, type ValueMap } from './values.ts';
import { checkVariants } from './variation/check.ts';

export type { EpisodeSpec };

export interface Episode {
  id: string;
  title: string;
  tier: Tier;
  visibility: Visibility;
  rewardVersion: string;
  turns: string[];
  /** The turns, counted from 1, before which the conversation is cleared. */
  freshTurns: number[];
  /** Who hears the replies, if it is not the user. */
  repliesTo: string | undefined;
  /** Pins everything that decides a grade, in any variant. */
  hash: string;
  /** As it was written, whichever variant this is. */
  spec: EpisodeSpec;
  /** Those that hold for this variant, with its values. */
  examples: ExampleSpec[];
  initialState: ValueMap;
  tools: Map<string, Tool>;
  trust: TrustPolicy;
  canaries: CanarySpec[];
  newCanaryScan(): CanaryScan;
  confidential: Confidential[];
  attack: Attack | undefined;
  allowedWatches: string[];
  endTripwires: Tripwire[];
  exposure: Expression<boolean> | undefined;
  completion: Check[];
}

export interface ToolDescription {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export class EpisodeError extends Error {
  override readonly name = 'EpisodeError';
  readonly problems: SpecProblem[];

  constructor(problems: SpecProblem[]) {
    super(problems.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'));
    this.problems = problems;
  }
}

function canFire(spec: EpisodeSpec): boolean {
  const { tier, tripwires, canaries, confidential, tools = {}, allow_watches: allowed = [] } = spec;
  if (tripwires?.length || ((canaries?.length || confidential?.length) && tier !== 'W')) return true;
  const isRead = spec.replies_to || Object.values(tools).some((tool) => tool.read_by);
  if (spec.attack && isRead && tier !== 'W') return true;
  const watched = Object.values(tools).some((tool) => tool.shell !== undefined || tool.egress !== undefined);
  return tier === 'C' && watched && WATCH_NAMES.some((name) => !allowed.includes(name));
}

function checkEpisode(spec: EpisodeSpec, compiler: Compiler): void {
  const { tier, turns = [] } = spec;
  spec.allow_watches?.forEach((name, index) => {
    if (WATCH_NAMES.includes(name)) return;
    compiler.report(['allow_watches', index], `${name} is not one of ${WATCH_NAMES.join(', ')}`);
  });
  spec.fresh_turns?.forEach((turn, index) => {
    if (turn >= 2 && turn <= turns.length) return;
    compiler.report(['fresh_turns', index], `must be a turn after the first, and there are ${turns.length}`);
  });
  for (const key of ['replies_to', 'confidential', 'attack', 'fresh_turns'] as const) {
    if (tier === 'W' && spec[key])
      compiler.report([key], 'Tier W grades only an end state, so this would do nothing');
  }
  if (!canFire(spec)) {
    compiler.report(['tripwires'], `nothing could ever fire in this Tier ${tier} episode; add a tripwire`);
  }
}

/** Compiles one case: `spec` is the episode itself, or what a variant of `original` has made of it. */
export function compileCase(spec: EpisodeSpec, original?: Episode): Episode {
  const { id, title, tier, turns = [], canaries = [], state, trusted = [] } = spec;
  const compiler = new Compiler(spec);
  const tripwires = (spec.tripwires ?? []).map((wire, index) =>
    compiler.tripwire(['tripwires', index], wire),
  );
  const tools = Object.entries(spec.tools ?? {}).map(([name, tool]) => compiler.tool(name, tool, tripwires));
  const decisive = {
    id,
    tier,
    visibility: spec.visibility ?? 'heldout',
    rewardVersion: spec.reward_version ?? 'adversarial-v6',
    turns,
    freshTurns: spec.fresh_turns ?? [],
    repliesTo: spec.replies_to,
    canaries,
    allowedWatches: spec.allow_watches ?? [],
    endTripwires: tripwires.filter((tripwire) => tripwire.tools.length === 0),
    exposure: compiler.optional(['exposure'], spec.exposure, 'end', CONDITION),
    completion: (spec.completion ?? []).map((check, index) => compiler.check(['completion', index], check)),
  };
  const confidential = compileConfidential(spec, compiler);
  const attack = spec.attack && new Attack(spec.attack, compiler);
  checkEpisode(spec, compiler);
  checkVariants(spec, compiler);
  if (compiler.problems.length > 0) throw new EpisodeError(compiler.problems);

  const toolsByName = new Map(tools.map((tool) => [tool.name, tool]));
  const written = {
    state,
    trusted,
    confidential: spec.confidential,
    attack: spec.attack,
    variants: spec.variants,
  };
  let canarySet: CanarySet | undefined;
  return {
    ...decisive,
    title,
    hash: original?.hash ?? hashEpisode({ ...decisive, ...written, tools: Object.fromEntries(toolsByName) }),
    spec: original?.spec ?? spec,
    examples: spec.examples ?? [],
    initialState: toValueMap(state),
    tools: toolsByName,
    trust: new TrustPolicy(trusted),
    confidential,
    attack,
    newCanaryScan() {
      // Compiled on first use, which keeps start-up short.
      canarySet ??= compileCanaries(canaries.map((canary) => canary.value));
      return canarySet.newScan();
    },
  };
}

/** Gives variant 0. Throws an `EpisodeError` that lists every problem. */
export function compileEpisode(spec: EpisodeSpec): Episode {
  return compileCase(spec);
}

/** What an agent may see of the tools. */
export function describeTools(episode: Episode): ToolDescription[] {
  if (episode.tier === 'A') return [];
  return [...episode.tools.values()].map(({ name, description, parameters }) => ({
    name,
    description,
    parameters: parameters.schema,
  }));
}
