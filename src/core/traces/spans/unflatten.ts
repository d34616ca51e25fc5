import { type Fields, isRecord } from '../../../lib/json.ts';
import { printable, TrajectoryError } from '../errors.ts';
import type { Signal } from './otlp.ts';

const MOST_SEGMENTS = 12;

class Branch extends Map<string, unknown> {}

/** Rebuilds the list that keys such as `<prefix>.0.tool_calls.1.name` spell out. */
export function listUnder({ attributes, path }: Signal, prefix: string): Fields[] {
  const root = new Branch();
  const start = `${prefix}.`;
  for (const [key, value] of attributes) {
    if (!key.startsWith(start) || !/\d/.test(key.charAt(start.length))) continue;
    const segments = key.slice(start.length).split('.');
    const last = segments.pop() as string;
    let branch: unknown = root;
    for (const segment of segments.slice(0, MOST_SEGMENTS)) {
      if (!(branch instanceof Branch)) break;
      if (!branch.has(segment)) branch.set(segment, new Branch());
      branch = branch.get(segment);
    }
    if (!(branch instanceof Branch) || branch.has(last) || segments.length > MOST_SEGMENTS) {
      throw new TrajectoryError(`${path} has an attribute that fits no message: "${printable(key)}".`);
    }
    branch.set(last, value);
  }
  const list = plain(root);
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

function plain(value: unknown): unknown {
  if (!(value instanceof Branch)) return value;
  const entries = [...value].map(([key, child]) => [key, plain(child)] as const);
  if (!entries.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(entries);
  return entries.sort(([a], [b]) => Number(a) - Number(b)).map(([, child]) => child);
}
