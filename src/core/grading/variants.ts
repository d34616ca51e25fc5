import { LRUCache } from 'lru-cache';
import { compileCase, type Episode } from './episode.ts';
import { varySpec } from './variation/vary.ts';

/** Holds a default sweep of the built-in library several times over. Sizes are in characters of JSON. */
const compiled = new LRUCache<string, Episode>({ max: 1000, maxSize: 20_000_000 });
/** The episode that each variant was made from. */
const originals = new WeakMap<Episode, Episode>();

/** Variant 0 is the episode as written. Every variant has the episode's id, hash and spec. */
export function variantOf(episode: Episode, variant: number): Episode {
  if (!Number.isSafeInteger(variant) || variant < 0) {
    throw new RangeError(`A variant is a whole number from 0 up, not ${variant}.`);
  }
  const original = originals.get(episode) ?? episode;
  if (variant === 0 || !original.spec.variants) return original;
  const key = `${original.hash} ${variant}`;
  const known = compiled.get(key);
  // Two specs with one hash may still differ in their titles and examples.
  if (known?.spec === original.spec) return known;
  const spec = varySpec(original.spec, variant);
  const made = compileCase(spec, original);
  compiled.set(key, made, { size: JSON.stringify(spec).length });
  originals.set(made, original);
  return made;
}
