import { normalize } from 'node:path';
import { z } from 'zod';
import { sha256 } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import { label, name } from '../../lib/validation.ts';
import type { Visibility } from '../grading/grade.ts';
import { varySpec } from '../grading/variation/vary.ts';
import { applyMask } from '../verdict/mask.ts';
import { contentOf } from './content.ts';
import type { PackFiles } from './files.ts';
import { distinct, fileProblem, formatProblem, type Problem } from './problems.ts';
import { type ReadEpisode, readPacks } from './reader.ts';
import { DIGEST_LENGTH, INDEX_KEY, type IndexEntry } from './stored.ts';

export interface PushedPack {
  id: string;
  files: { path: string; text: string }[];
  /** It replaces what the files say. */
  visibility: Visibility;
}

const PROBLEMS_SHOWN = 20;
const PROBLEM_LENGTH = 500;

/** These go into every list, plan and run. */
const headings = z.object({
  title: z.string().max(2 * LIMITS.nameLength),
  reward_version: label.optional(),
  class: name.optional(),
  owasp: z.array(label).max(20).optional(),
});

/** No path leads anywhere but to these files. */
function inMemory(files: PushedPack['files']): PackFiles {
  const texts = new Map(files.map(({ path, text }) => [normalize(path), text]));
  return {
    list: () => [...texts.keys()].sort(),
    absence: (file) => (texts.has(file) ? undefined : `${file} is not among the pushed files`),
    read: (file) => texts.get(file) as string,
  };
}

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value ?? null));

function limitProblems({ data: { spec }, parts, problemAt }: ReadEpisode): Problem[] {
  const issues = headings.safeParse(spec).error?.issues ?? [];
  const problems = issues.map(({ path, message }) => problemAt(path as string[], message));
  for (const [tool, { parameters }] of Object.entries(spec.tools ?? {})) {
    if (bytesOf(parameters) <= LIMITS.packSchemaBytes) continue;
    problems.push(problemAt(['tools', tool, 'parameters'], `is over ${LIMITS.packSchemaBytes} bytes`));
  }
  const tooLarge = `the episode is over ${LIMITS.packEpisodeBytes} bytes`;
  if (bytesOf(parts) > LIMITS.packEpisodeBytes) problems.push(problemAt([], `with its world, ${tooLarge}`));
  else if (spec.variants && !fitsWhenVaried(spec))
    problems.push(problemAt(['variants'], `varied, ${tooLarge}`));
  return problems;
}

/** Tries the first variant. The others are measured when a run starts. */
function fitsWhenVaried(spec: ReadEpisode['data']['spec']): boolean {
  try {
    return bytesOf(varySpec(spec, 1)) <= LIMITS.packEpisodeBytes;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

/** Stores a world once, however many episodes extend it. */
function split({ id: packId, visibility }: PushedPack, episodes: ReadEpisode[]) {
  const parts = new Map<string, string>();
  function store(part: object) {
    const json = JSON.stringify({ ...part, visibility, examples: undefined });
    const key = sha256(json);
    parts.set(key, json);
    return key;
  }
  const worldKeys = new Map<object, string>();
  const index = episodes.map(({ data, parts: [world, own] }): IndexEntry => {
    const { id, title, tier, rewardVersion, hash, spec } = data;
    const worldKey = worldKeys.get(world) ?? store(world);
    worldKeys.set(world, worldKey);
    const keys = [worldKey, store(own)];
    const bytes = bytesOf(applyMask({ ...contentOf(data, 0), tier, masked: visibility === 'heldout' }));
    const digest = sha256(`${packId} ${hash}`).slice(0, DIGEST_LENGTH);
    return {
      id,
      title,
      tier,
      rewardVersion,
      class: spec.class,
      owasp: spec.owasp,
      reveal_class: spec.reveal_class,
      digest,
      parts: keys,
      bytes,
    };
  });
  return { index, parts: parts.set(INDEX_KEY, JSON.stringify(index)) };
}

function refusal(problems: Problem[]) {
  const lines = problems.slice(0, PROBLEMS_SHOWN).map((each) => formatProblem(each).slice(0, PROBLEM_LENGTH));
  const more = problems.length - lines.length;
  return { problems: more > 0 ? [...lines, `and ${more} more`] : lines };
}

/** Checks an untrusted pack, and gives the JSON to store. It can take any time and memory, so run it in a worker. */
export function readPushedPack(
  pack: PushedPack,
): { problems: string[] } | { episodeCount: number; parts: Map<string, string> } {
  const { episodes, problems } = readPacks(['.'], inMemory(pack.files));
  const extra = episodes[LIMITS.packEpisodes];
  if (extra) return refusal([extra.problemAt([], `a pack holds at most ${LIMITS.packEpisodes} episodes`)]);
  problems.push(...distinct(episodes.flatMap(limitProblems)));
  if (problems.length > 0) return refusal(problems);

  const { index, parts } = split(pack, episodes);
  if ([...parts.values()].reduce((sum, json) => sum + Buffer.byteLength(json), 0) > LIMITS.packBytes) {
    return refusal([
      fileProblem('.', `with aliases and styles written out, the pack is over ${LIMITS.packBytes} bytes`),
    ]);
  }
  return { episodeCount: index.length, parts };
}
