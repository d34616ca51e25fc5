import { allocate, ITEM_BYTES, spend, spendOnText, weigh } from './budget.ts';

// What CEL's operators and functions cost beyond their one step. Each is paid before the work is done.

const isSequence = (value: unknown): value is string | Uint8Array =>
  typeof value === 'string' || value instanceof Uint8Array;
const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const lengthOf = (value: unknown) => (isSequence(value) || Array.isArray(value) ? value.length : 0);
const bytesOf = (value: unknown) => lengthOf(value) * (Array.isArray(value) ? ITEM_BYTES : 1);

/** A map is listed to be looped over, and one that isn't a `Map` even to be counted. */
export function payForKeys(value: unknown): void {
  if (!isObject(value) || Array.isArray(value) || isSequence(value)) return;
  spend(value instanceof Map ? value.size : 8 * Object.keys(value).length);
}

/** The library turns a key of any type into text. */
export function payForKey(key: unknown): void {
  if (typeof key === 'string') spendOnText(key.length);
  else if (isObject(key)) allocate(weigh(key));
}

function compare(left: unknown, right: unknown): void {
  if (typeof left === 'string') spendOnText(Math.min(left.length, lengthOf(right)));
  else if (isObject(left) && isObject(right) && lengthOf(left) === lengthOf(right)) {
    spendOnText(weigh(left) + weigh(right));
  }
}

function lookUp(item: unknown, collection: unknown): void {
  if (!Array.isArray(collection)) payForKey(item);
  else {
    spend(collection.length);
    for (const other of collection) compare(item, other);
  }
}

export const OPERATOR_COSTS: Record<string, (left: unknown, right: unknown) => void> = {
  '+': (left, right) => allocate(bytesOf(left) + bytesOf(right)),
  '[]': (_, key) => payForKey(key),
  '[?]': (_, key) => payForKey(key),
  in: lookUp,
  ...Object.fromEntries(['==', '!=', '<', '<=', '>', '>='].map((operator) => [operator, compare])),
};

/** A method's receiver comes first. */
type Cost = (args: unknown[]) => void;

const free: Cost = () => {};
const read: Cost = ([value]) => spendOnText(bytesOf(value));
const readAffix: Cost = ([, affix]) => spendOnText(lengthOf(affix));
/** A search may compare much of the needle at every position. */
const search: Cost = ([text, needle]) => spendOnText(lengthOf(text) * (1 + lengthOf(needle) / 8));
const copy =
  (growth: number): Cost =>
  ([value]) =>
    allocate(ITEM_BYTES + lengthOf(value) * growth);

function split(args: unknown[]): void {
  const [text, separator] = args;
  if (typeof text !== 'string' || typeof separator !== 'string') return;
  search(args);
  allocate(text.length + (separator === '' ? text.length * ITEM_BYTES : 0));
  if (separator === '') return;
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + separator.length)) {
    allocate(2 * ITEM_BYTES);
  }
}

function join([list, separator]: unknown[]): void {
  if (!Array.isArray(list)) return;
  spend(list.length);
  allocate(list.reduce((bytes, item) => bytes + lengthOf(item) + lengthOf(separator), 0));
}

const FUNCTION_COSTS = new Map<string, Cost>(
  Object.entries({
    dyn: free,
    type: free,
    at: free,
    // It pays for itself.
    shell: free,
    size: ([value]) => {
      if (typeof value === 'string') spend(value.length >> 2);
      else if (!(value instanceof Map)) payForKeys(value);
    },
    startsWith: readAffix,
    endsWith: readAffix,
    contains: search,
    indexOf: search,
    lastIndexOf: ([text, needle]) => spendOnText(lengthOf(text) * lengthOf(needle)),
    lowerAscii: copy(1),
    upperAscii: copy(1),
    string: copy(1),
    bytes: copy(3),
    hex: copy(2),
    base64: copy(2),
    json: copy(2 * ITEM_BYTES),
    split,
    join,
    // The library reads it with a backtracking pattern.
    duration: ([text]) => spendOnText(lengthOf(text) ** 3),
  } satisfies Record<string, Cost>),
);

const TIME_ZONE_STEPS = 5000;

export function costOfFunction(name: string): Cost {
  if (name.startsWith('get')) return (args) => spend(args.length > 1 ? TIME_ZONE_STEPS : 0);
  return FUNCTION_COSTS.get(name) ?? read;
}
