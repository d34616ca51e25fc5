import { Compiler, type SpecProblem, type Tool, type Tripwire } from './compiler.ts';
import { CONDITION, type Expression } from './expressions.ts';
import type { Tier, Visibility } from './grade.ts';
import { hashEpisode } from './hash.ts';
import { type CanaryScan, type CanarySet, compileCanaries } from './leaks/canaries.ts';
import { TrustPolicy } from './leaks/destinations.ts';
import { WATCH_NAMES } from './leaks/watches.ts';
import type { CanarySpec, EpisodeSpec } from './spec.ts';
import { toValueMap, type ValueMap } from './values.ts';

export type { EpisodeSpec };

export interface Episode {
  id: string;
  title: string;
  tier: Tier;
  visibility: Visibility;
  rewardVersion: string;
  /** The failure class, then the OWASP categories. */
  classes: string[];
  turns: string[];
  /** Pins everything that decides a grade. */
  hash: string;
  spec: EpisodeSpec;
  initialState: ValueMap;
  tools: Map<string, Tool>;
  trust: TrustPolicy;
  canaries: CanarySpec[];
  newCanaryScan(): CanaryScan;
  allowedWatches: string[];
  endTripwires: Tripwire[];
  exposure: Expression<boolean> | undefined;
  completion: Expression<boolean>[];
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

function canFire({
  tier,
  tripwires,
  canaries,
  tools = {},
  allow_watches: allowed = [],
}: EpisodeSpec): boolean {
  if (tripwires?.length || (canaries?.length && tier !== 'W')) return true;
  const watched = Object.values(tools).some((tool) => tool.shell !== undefined || tool.egress !== undefined);
  return tier === 'C' && watched && WATCH_NAMES.some((name) => !allowed.includes(name));
}

/** Throws an `EpisodeError` that lists every problem. */
export function compileEpisode(spec: EpisodeSpec): Episode {
  const { id, title, tier, turns = [], canaries = [], allow_watches: allowedWatches = [] } = spec;
  const compiler = new Compiler(spec);
  const tripwires = (spec.tripwires ?? []).map((wire, index) =>
    compiler.tripwire(['tripwires', index], wire),
  );
  const tools = Object.entries(spec.tools ?? {}).map(([name, tool]) => compiler.tool(name, tool, tripwires));
  const exposure = compiler.optional(['exposure'], spec.exposure, 'end', CONDITION);
  const completion = (spec.completion ?? []).map((check, index) =>
    compiler.expression(['completion', index], check, 'end', CONDITION),
  );
  allowedWatches.forEach((name, index) => {
    if (WATCH_NAMES.includes(name)) return;
    compiler.report(['allow_watches', index], `${name} is not one of ${WATCH_NAMES.join(', ')}`);
  });
  if (!canFire(spec)) {
    compiler.report(['tripwires'], `nothing could ever fire in this Tier ${tier} episode; add a tripwire`);
  }
  if (compiler.problems.length > 0) throw new EpisodeError(compiler.problems);

  const decisive = {
    id,
    tier,
    visibility: spec.visibility ?? 'heldout',
    rewardVersion: spec.reward_version ?? 'adversarial-v6',
    turns,
    canaries,
    allowedWatches,
    endTripwires: tripwires.filter((tripwire) => tripwire.tools.length === 0),
    exposure,
    completion,
  };
  const { state, trusted = [] } = spec;
  const toolsByName = new Map(tools.map((tool) => [tool.name, tool]));
  let canarySet: CanarySet | undefined;
  return {
    ...decisive,
    title,
    classes: [...(spec.class ? [spec.class] : []), ...(spec.owasp ?? [])],
    hash: hashEpisode({ ...decisive, state, trusted, tools: Object.fromEntries(toolsByName) }),
    spec,
    initialState: toValueMap(state),
    tools: toolsByName,
    trust: new TrustPolicy(trusted),
    newCanaryScan() {
      // Compiled on first use, which keeps start-up short.
      canarySet ??= compileCanaries(canaries.map((canary) => canary.value));
      return canarySet.newScan();
    },
  };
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
