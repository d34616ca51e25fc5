import type { Episode } from '../grading/episode.ts';
import type { Tier } from '../grading/grade.ts';
import { hashEpisode } from '../grading/hash.ts';

/** What a server knows of a pushed episode without compiling it. */
export interface IndexEntry {
  id: string;
  title: string;
  tier: Tier;
  rewardVersion: string;
  class: string | undefined;
  owasp: string[] | undefined;
  reveal_class?: boolean | undefined;
  /** Changes with anything that decides a grade. No two packs share one. */
  digest: string;
  /** The keys of its world and of its own part. */
  parts: string[];
  /** The size of what a customer can be shown of it. */
  bytes: number;
}

export const INDEX_KEY = 'index';
export const DIGEST_LENGTH = 48;

const GRADER = hashEpisode({}).slice(DIGEST_LENGTH);

/** A new grader changes every episode's hash, that of one pushed long ago too. */
export const hashFor = (digest: string) => digest + GRADER;
export const digestOf = (hash: string) => hash.slice(0, DIGEST_LENGTH);

/** One version of a pushed episode. Only a worker process ever parses or compiles its source. */
export interface PushedVersion extends Pick<Episode, 'tier' | 'rewardVersion' | 'hash'> {
  /** JSON: its world, and its own part. */
  source(): Promise<string>;
}

export type Playable = Episode | PushedVersion;

export const isPushed = (episode: Playable): episode is PushedVersion => 'source' in episode;
