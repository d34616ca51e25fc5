import { describeTools, type Episode, type ToolDescription } from '../grading/episode.ts';
import { variantOf } from '../grading/variants.ts';

/** The parts of an episode that can be shown. */
export interface EpisodeContent {
  turns: string[];
  freshTurns: number[];
  tools: ToolDescription[];
  /** As written, whichever the variant. */
  state: Record<string, unknown>;
}

export function contentOf(episode: Episode, variant: number): EpisodeContent {
  const met = variantOf(episode, variant);
  return { turns: met.turns, freshTurns: met.freshTurns, tools: describeTools(met), state: met.spec.state };
}
