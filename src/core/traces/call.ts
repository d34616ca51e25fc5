import { exceedsDepth, type Fields, isRecord, parseJson } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { TraceCall } from './trace.ts';

/**
 * Turns a name and arguments (an object, or its JSON text) into a call that is safe to store and replay.
 * Null or undefined arguments were not recorded: pass `{}` where leaving them out means "none".
 */
export function readCall(tool: unknown, args: unknown, turn: number): TraceCall {
  // Models send an empty string for a tool that takes nothing, and SDKs run it as `{}`.
  const parsed = typeof args === 'string' ? (args.trim() === '' ? {} : parseJson(args)) : args;
  const fields = storable(parsed);
  if (typeof tool === 'string' && tool !== '' && fields) return { tool, args: fields, turn };
  return unreadableCall(tool, args, turn);
}

/** The object as it will come back from storage. Undefined if it is no object, or nests too deeply. */
export function storable(value: unknown): Fields | undefined {
  if (!isRecord(value)) return undefined;
  if (isStorable(value, LIMITS.jsonDepth)) return value;
  return exceedsDepth(value, LIMITS.jsonDepth)
    ? undefined
    : JSON.parse(JSON.stringify(value, storableNumber));
}

/** Large arguments can be compared with any number of small ones. */
const KEYS = new WeakMap<Fields, string>();

/** The same for equal arguments, whatever the order of their keys. */
export function argumentsKey({ args, raw }: TraceCall): string {
  if (!args) return JSON.stringify(raw ?? null);
  const key = KEYS.get(args) ?? JSON.stringify(args, withSortedKeys);
  KEYS.set(args, key);
  return key;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}

/** A call that can't be executed. Whatever is known of it stays as text, to be searched for secrets. */
export function unreadableCall(tool: unknown, known: unknown, turn: number): TraceCall {
  const name = typeof tool === 'string' ? tool : '';
  if (known === undefined || known === null || known === '') return { tool: name, args: null, turn };
  return { tool: name, args: null, raw: textOf(known), turn };
}

/** True if the value is shallow enough to recurse over, and comes back the same from its JSON text. */
function isStorable(value: unknown, depthLeft: number): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean';
  if (value === null) return true;
  if (depthLeft < 1) return false;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (!isStorable(child, depthLeft - 1)) return false;
  }
  return true;
}

/** 1e999 parses as Infinity and would be stored as null, which turns a huge amount into no amount. */
function storableNumber(_key: string, value: unknown): unknown {
  return typeof value === 'number' ? Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE)) : value;
}

export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (!exceedsDepth(value, LIMITS.jsonDepth)) return JSON.stringify(value);
  // JSON.stringify could overflow the stack here, so list the keys and values without their nesting.
  const words: string[] = [];
  const queue = [value];
  for (const next of queue) {
    if (Array.isArray(next)) for (const child of next) queue.push(child);
    else if (isRecord(next)) for (const [key, child] of Object.entries(next)) queue.push(key, child);
    else words.push(String(next));
  }
  return words.join(' ');
}
