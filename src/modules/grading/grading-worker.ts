import { LRUCache } from 'lru-cache';
import { compileEpisode, type Episode, EpisodeError, type EpisodeSpec } from '../../core/grading/episode.ts';
import { grade } from '../../core/grading/grader.ts';
import { variantOf } from '../../core/grading/variants.ts';
import { type ToolReply, World } from '../../core/grading/world.ts';
import { contentOf } from '../../core/packs/content.ts';
import { mergeParts } from '../../core/packs/merge.ts';
import type { PushedPack } from '../../core/packs/pushed.ts';
import type { TranscriptRequest } from '../../core/transcripts/transcribe.ts';
import { transcribe } from '../../core/transcripts/transcribe.ts';
import { LIMITS } from '../../lib/limits.ts';

interface OnEpisode<Given> {
  /** A server's own spec, or a pushed episode's parts as JSON. */
  source: EpisodeSpec | string;
  hash: string;
  variant: number;
  given: Given;
}

export type Jobs = typeof JOBS;
export type Task = { job: keyof Jobs; input: unknown };
/** A refusal says nothing of the episode, which may be held out. */
export type Outcome = { result: unknown } | { refusal: string };

class TooLarge extends Error {}

const compiled = new LRUCache<string, Episode>({
  max: 500,
  maxSize: LIMITS.packBytes,
  sizeCalculation: ({ spec }) => JSON.stringify(spec).length,
});

function caseOf({ source, hash, variant }: OnEpisode<unknown>): Episode {
  let episode = compiled.get(hash);
  if (!episode) {
    episode = compileEpisode(
      typeof source === 'string' ? (mergeParts(JSON.parse(source)) as EpisodeSpec) : source,
    );
    compiled.set(hash, episode);
  }
  return variantOf(episode, variant);
}

/** The server's own thread has to take in whatever is sent back. */
function bounded<Result>(result: Result): Result {
  if (Buffer.byteLength(JSON.stringify(result)) > LIMITS.packEpisodeBytes) throw new TooLarge();
  return result;
}

const JOBS = {
  grade: (input: OnEpisode<string>) => grade(caseOf(input), JSON.parse(input.given)),
  transcribe: (input: OnEpisode<{ json: string; request: TranscriptRequest }>) =>
    transcribe(caseOf(input), JSON.parse(input.given.json), input.given.request),
  content: (input: OnEpisode<null>) => bounded(contentOf(caseOf(input), input.variant)),
  answer(input: OnEpisode<string[]>) {
    const world = new World(caseOf(input));
    let reply: ToolReply | undefined;
    for (const [index, call] of input.given.entries())
      reply = world.call({ ...JSON.parse(call), turn: index + 1 });
    return { reply: bounded(reply as ToolReply), overrun: world.budget.overrun !== undefined };
  },
  // Imported late, so that a worker that only grades starts sooner.
  readPack: async (pack: PushedPack) => (await import('../../core/packs/pushed.ts')).readPushedPack(pack),
};

async function outcomeOf({ job, input }: Task): Promise<Outcome> {
  try {
    return { result: await JOBS[job](input as never) };
  } catch (error) {
    if (error instanceof TooLarge) return { refusal: `the reply is over ${LIMITS.packEpisodeBytes} bytes` };
    if (error instanceof RangeError) return { refusal: 'it expands or nests too far' };
    if (error instanceof EpisodeError)
      return { refusal: 'this variant does not compile; `ironhide episode check` says why' };
    throw error;
  }
}

// A signal to the whole process group must not stop work that the server is draining.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

// Only the channel keeps this process alive, so it ends with its server.
process.on('message', async (task: Task) => process.send?.(await outcomeOf(task)));
