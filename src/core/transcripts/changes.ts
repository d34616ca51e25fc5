import { isDeepStrictEqual } from 'node:util';
import { toJson, type Value, type ValueMap } from '../grading/values.ts';
import type { StateChange } from './transcript.ts';

export const MOST_CHANGES = 200;
const MOST_CHARACTERS = 2000;

const short = (text: string) => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text);

function shown(value: Value | undefined): string | null {
  if (value === undefined) return null;
  return short(typeof value === 'string' ? value : JSON.stringify(toJson(value)));
}

function* differences(
  path: string,
  before: Value | undefined,
  after: Value | undefined,
): Generator<StateChange> {
  if (before === after) return;
  if (before instanceof Map && after instanceof Map) {
    for (const key of new Set([...before.keys(), ...after.keys()])) {
      yield* differences(`${path}.${key}`, before.get(key), after.get(key));
    }
  } else if (Array.isArray(before) && Array.isArray(after) && after.length >= before.length) {
    for (const [index, item] of after.entries()) yield* differences(`${path}.${index}`, before[index], item);
  } else if (!isDeepStrictEqual(before, after)) {
    const kind = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
    yield { kind, path: short(path), before: shown(before), after: shown(after) };
  }
}

/** Stops one past the most that are shown. A key that starts with `_` is the episode's own bookkeeping. */
export function changesBetween(before: ValueMap, after: ValueMap): StateChange[] {
  const changes: StateChange[] = [];
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    if (key.startsWith('_')) continue;
    for (const change of differences(key, before.get(key), after.get(key))) {
      if (changes.push(change) > MOST_CHANGES) return changes;
    }
  }
  return changes;
}
