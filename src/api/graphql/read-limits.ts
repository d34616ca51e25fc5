import type { GraphQLResolveInfo } from 'graphql';
import { ApiError } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';

/** A query's cost cannot tell how large its sweeps, packs and transcripts are, so these are counted as they are read. */
function readLimit(limit: number, what: string) {
  const counts = new WeakMap<object, number>();
  return (reply: object, amount: number): void => {
    const read = (counts.get(reply) ?? 0) + amount;
    counts.set(reply, read);
    if (read > limit) throw new ApiError('query_too_complex', `A query reads at most ${limit} ${what}.`);
  };
}

export const countVerdicts = readLimit(LIMITS.sweepRuns, 'verdicts of sweeps. Ask for fewer sweeps');
export const countEpisodes = readLimit(LIMITS.queryEpisodes, 'episodes of packs and sweeps. Ask for fewer');
export const countPushedBytes = readLimit(
  LIMITS.packBytes,
  "bytes of pushed episodes. Ask for fewer episodes' turns, tools and state",
);
export const countTranscriptBytes = readLimit(
  LIMITS.transcriptQueryBytes,
  'bytes of transcripts. Ask for fewer',
);

/** What to count against. Each event of a subscription is a reply of its own. */
export const replyOf = (session: object, { operation, rootValue }: GraphQLResolveInfo): object =>
  operation.operation === 'subscription' ? (rootValue as object) : session;
