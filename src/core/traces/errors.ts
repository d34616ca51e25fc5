import { type Fields, isRecord } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';

/** Where the paths in messages start. */
export const ROOT = 'trajectory';

/** A trajectory that can't be graded. The message is written for the user who sent it. */
export class TrajectoryError extends Error {
  override name = 'TrajectoryError';
}

export class TooManyCallsError extends TrajectoryError {
  override name = 'TooManyCallsError';

  constructor(limit = `${LIMITS.callsPerRun} tool calls`) {
    super(`The trajectory holds more than ${limit}, the limit for one run.`);
  }
}

/** Ten for each call that a run may make. */
const MOST_TELLINGS = 10 * LIMITS.callsPerRun;

/** Bounds the spans, steps and message lists that are matched against one another. */
export function checkTellings(count: number): void {
  if (count > MOST_TELLINGS)
    throw new TooManyCallsError(`${MOST_TELLINGS} spans, steps and lists of messages`);
}

/** A trajectory that no format claims. */
export class UnknownFormatError extends TrajectoryError {}

function kindOf(value: unknown): string {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

export function wrongType(path: string, expected: string, value: unknown): TrajectoryError {
  return new TrajectoryError(`${path} must be ${expected}, but it is ${kindOf(value)}.`);
}

/** A user's word as it may stand in a message: short, and with no control characters. */
export function printable(word: string): string {
  return word.slice(0, 60).replace(/[^ -~]/g, '?');
}

export function listAt(value: unknown, path: string): unknown[] {
  if (!Array.isArray(value)) throw wrongType(path, 'a list', value);
  return value;
}

export function recordAt(value: unknown, path: string): Fields {
  if (!isRecord(value)) throw wrongType(path, 'an object', value);
  return value;
}

export function stringAt(value: unknown, path: string): string {
  if (typeof value !== 'string') throw wrongType(path, 'a string', value);
  return value;
}

/** Visits each object of a list with its path. A list that is null or left out is empty. */
export function eachRecord(
  list: unknown,
  path: string,
  visit: (record: Fields, path: string, index: number) => void,
): void {
  if (list === undefined || list === null) return;
  let index = 0;
  for (const entry of listAt(list, path)) {
    const entryPath = `${path}[${index}]`;
    visit(recordAt(entry, entryPath), entryPath, index++);
  }
}
