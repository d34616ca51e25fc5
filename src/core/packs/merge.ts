import type { EpisodeFile, WorldFile } from '../grading/spec.ts';

/** An episode as written, after the world that it extends. Both have their styles inlined. */
export type EpisodeParts = [world: WorldFile, own: EpisodeFile];

export function mergeParts([world, { extends: _, extra_tripwires: extra, ...own }]: EpisodeParts) {
  const state = { ...world.state, ...own.state };
  const merged = { ...world, ...own, state, tools: { ...world.tools, ...own.tools } };
  if (extra) merged.tripwires = [...(merged.tripwires ?? []), ...extra];
  if (merged.variants) merged.variants = { ...world.variants, ...own.variants };
  return merged;
}
