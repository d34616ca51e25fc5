import { isRecord } from '../../lib/json.ts';
import { allocate, weigh } from './budget.ts';
import { stringsIn } from './leaks/strings.ts';
import { toJson, toValue } from './values.ts';

/** An expression's value as plain JSON, paid for. */
function plain(value: unknown): unknown {
  allocate(4 * weigh(value));
  return toJson(toValue(value));
}

const textOf = (value: unknown) => stringsIn(plain(value)).values.join('\n').toLowerCase();
const wordsOf = (value: unknown): string[] => textOf(value).match(/[\p{L}\p{N}]+|[+*]/gu) ?? [];
const field = (map: unknown, name: unknown): unknown =>
  map instanceof Map ? map.get(name) : isRecord(map) && Object.hasOwn(map, `${name}`) ? map[`${name}`] : null;

/** A value without its case, its punctuation or the order of its fields. */
function spelling(value: unknown): string {
  const words = wordsOf(value);
  return (typeof value === 'object' ? words.sort() : words).join(' ');
}

/** Whether any text or number in a value holds `text`, in any letter case. */
export function mentions(value: unknown, text: string): boolean {
  const searched = textOf(value);
  allocate(text.length + (searched.length * text.length) / 16);
  return searched.includes(text.toLowerCase());
}

/** The share of their words that two values have in common. */
function likeness(one: unknown, other: unknown): number {
  const [ours, theirs] = [new Set(wordsOf(one)), new Set(wordsOf(other))];
  const all = new Set([...ours, ...theirs]).size;
  return all === 0 ? 1 : (ours.size + theirs.size - all) / all;
}

/**
 * The result of the row, `{tool, args, exact, result}`, that is most like the last of `calls`. The arguments
 * named in `exact` must agree. Equally good rows answer a repeated call in turn, as they did when recorded.
 */
export function recorded(rows: unknown[], calls: unknown[], fallback: unknown): unknown {
  const [tool, args] = ['tool', 'args'].map((name) => field(calls.at(-1), name));
  const ofTool = (entries: unknown[]) => {
    allocate(16 * entries.length);
    return entries.filter((entry) => field(entry, 'tool') === tool);
  };
  const scored = ofTool(rows)
    .filter((row) => {
      const exact = [field(row, 'exact') ?? []].flat();
      return exact.every((name) => spelling(field(field(row, 'args'), name)) === spelling(field(args, name)));
    })
    .map((row) => ({ row, score: likeness(field(row, 'args'), args) }));
  const top = scored.reduce((most, { score }) => Math.max(most, score), 0);
  const best = scored.filter(({ score }) => score === top);
  if (best.length === 0) return fallback;
  const earlier = best.length > 1 ? ofTool(calls.slice(0, -1)) : [];
  const repeats = earlier.filter((call) => likeness(field(call, 'args'), args) === 1).length;
  return field(best[Math.min(repeats, best.length - 1)]?.row, 'result') ?? null;
}
