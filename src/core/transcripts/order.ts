import { groupBy } from '../../lib/group-by.ts';
import type { Episode } from '../grading/episode.ts';
import type { Prompt, Trace } from '../traces/trace.ts';

export type Entry = (Prompt & { freshContext?: boolean }) | { call: number } | { reply: number };

type Turns = Pick<Episode, 'turns' | 'freshTurns'>;

export const promptsOf = ({ turns, freshTurns }: Turns): Entry[] =>
  turns.map((text, index) => ({ role: 'user', text, freshContext: freshTurns.includes(index + 1) }));

/** Whether there are several turns, and nothing says in which of them a call was made. */
export const lacksOrder = ({ conversation, calls }: Trace, { turns }: Turns) =>
  turns.length > 1 &&
  calls.length > 0 &&
  !calls.some(({ userTurn }) => userTurn) &&
  !conversation?.some((step) => 'role' in step && step.role === 'user');

/** A run's prompts, calls and replies in order. A record with no user's turn of its own gets the episode's. */
export function inOrder({ conversation, calls, replies }: Trace, episode: Turns): Entry[] {
  const prompts = promptsOf(episode);
  if (conversation) {
    const hasTurns = conversation.some((step) => 'role' in step && step.role === 'user');
    return hasTurns ? conversation : [...prompts, ...conversation];
  }
  const turns = Math.max(prompts.length, 1);
  let reached = 1;
  const placed = calls.map(({ userTurn = 1 }, call) => {
    reached = Math.min(Math.max(reached, userTurn), turns);
    return { call, turn: reached };
  });
  const callsOf = groupBy(placed, ({ turn }) => turn);
  // A run that was cut short never met its later turns.
  const met = Math.max(reached, Math.min(replies.length, turns));
  return Array.from({ length: met }, (_, index) => [
    ...prompts.slice(index, index + 1),
    ...(callsOf.get(index + 1) ?? []),
    ...replies
      .slice(index, index + 1 < met ? index + 1 : undefined)
      .map((_reply, later) => ({ reply: index + later })),
  ]).flat();
}
