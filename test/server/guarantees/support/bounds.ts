import { LIMITS } from '../../../../src/lib/limits.ts';
import { mailingOut, times } from './harness.ts';

/** `piece`, repeated to take nearly `bytes` in a JSON string. */
export const filled = (piece, bytes = LIMITS.bodyBytes - 2048) =>
  piece.repeat(Math.floor(bytes / (Buffer.byteLength(JSON.stringify(piece)) - 2)));

/** A submit's body with raw JSON text as one argument of its last call. */
export const withRawArgument = (json, trajectory = mailingOut('Hello', { extra: '@' })) =>
  JSON.stringify({ trajectory }).replace('"@"', () => json);

export const listOf = (count, item) => `[${times(count, () => item).join()}]`;

/** The most evidence that a run can have, in characters that take two bytes each in memory. */
export const MOST_EVIDENCE = {
  calls: times(50, (index) => ({ tool: `${index}…`.padEnd(300, 'x'), args: {} })),
};
