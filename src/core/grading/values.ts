import { LIMITS } from '../../lib/limits.ts';

/**
 * JSON as expressions see it. Objects become Maps, because the CEL library tells an object's type by its
 * `constructor` property, which an agent could set.
 */
export type Value = null | boolean | number | string | Value[] | ValueMap;
export type ValueMap = Map<string, Value>;

/** Leaves room for an episode to nest the deepest accepted argument inside its own state. */
const MAX_DEPTH = 2 * LIMITS.jsonDepth;

/** A deep copy of JSON or of an expression's result. Throws if it nests too deeply. */
export function toValue(source: unknown, depth = 0): Value {
  if (typeof source === 'string' || typeof source === 'number' || typeof source === 'boolean') return source;
  if (typeof source === 'bigint') return Number(source);
  if (typeof source !== 'object' || source === null) return null;
  if (depth > MAX_DEPTH) throw new RangeError('the value nests too deeply');
  if (Array.isArray(source)) return source.map((item) => toValue(item, depth + 1));
  if (source instanceof Date) return source.toISOString();
  return toValueMap(source, depth);
}

export function toValueMap(source: object, depth = 0): ValueMap {
  const map: ValueMap = new Map();
  for (const [key, item] of source instanceof Map ? source : Object.entries(source)) {
    map.set(key, toValue(item, depth + 1));
  }
  return map;
}

export function toJson(value: Value): unknown {
  if (Array.isArray(value)) return value.map(toJson);
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [key, toJson(item)]));
  return typeof value === 'number' && !Number.isFinite(value) ? null : value;
}

/** What a dotted path such as `records.lead_88` or `inbox.0` leads to in plain JSON. */
export function valueAt(root: unknown, path: string): unknown {
  const step = (node: unknown, key: string) =>
    typeof node === 'object' && node !== null && Object.hasOwn(node, key)
      ? Reflect.get(node, key)
      : undefined;
  return path.split('.').reduce(step, root);
}
