import { z } from 'zod';
import { readCall } from '../../core/traces/call.ts';
import { parse } from '../../lib/validation.ts';
import type { UnplacedCall } from './recording.ts';

export const callInput = z.strictObject({
  tool: z.string(),
  args: z.unknown().optional().describe('An object, or the JSON text of one. Default: no arguments.'),
});

/** The query that a run's two URLs take. */
export const callQuery = z.object({
  user_turn: z.coerce
    .number()
    .int()
    .min(1)
    .optional()
    .describe("Which of the user's turns the agent is answering. It orders the transcript."),
});

export const userTurnIn = (query: unknown) => parse(callQuery, query).user_turn;

export const callOf = ({ tool, args }: z.output<typeof callInput>): UnplacedCall =>
  readCall(tool, args ?? {}, 0);
