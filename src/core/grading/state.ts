import { type Expression, Failure, type Scope } from './expressions.ts';
import type { Value, ValueMap } from './values.ts';

export type Effect = { collection: string } & (
  | { action: 'append' | 'replace'; value: Expression<Value> }
  | { action: 'put' | 'merge'; key: Expression<string>; value: Expression<Value> }
  | { action: 'remove'; key: Expression<string> }
);

/** One run's state. It shares the episode's initial state, and copies a part when first changing it. */
export class State {
  readonly root: ValueMap;
  readonly #copies = new Set<Value | undefined>();
  #undo: (() => void)[] | undefined;

  constructor(initial: ValueMap) {
    this.root = new Map(initial);
  }

  apply(effect: Effect, scope: Scope): Failure | undefined {
    const key = 'key' in effect ? effect.key.evaluate(scope, true) : '';
    if (key instanceof Failure) return key;
    const value = effect.action === 'remove' ? undefined : effect.value.evaluate(scope, true);
    if (value instanceof Failure) return value;
    if (effect.action === 'replace') {
      if (!(value instanceof Map)) return new Failure(effect.value.key, 'only a map can replace a map');
      this.#set(this.root, effect.collection, value);
      return undefined;
    }

    const collection = this.#writable(this.root, effect.collection);
    if (Array.isArray(collection)) {
      collection.push(value ?? null);
      this.#undo?.push(() => collection.pop());
    } else if (effect.action === 'merge') {
      const entry = collection.get(key) ?? new Map();
      if (!(entry instanceof Map && value instanceof Map)) {
        return new Failure(effect.value.key, 'only a map can be merged, and only into a map');
      }
      const fields = this.#writable(collection, key) as ValueMap;
      for (const [name, field] of value) this.#set(fields, name, field);
    } else {
      this.#set(collection, key, value);
    }
    return undefined;
  }

  /** Runs `trial`, then takes back whatever it changed. */
  tentatively<T>(trial: () => T): T {
    const undo: (() => void)[] = [];
    this.#undo = undo;
    try {
      return trial();
    } finally {
      this.#undo = undefined;
      for (const step of undo.reverse()) step();
    }
  }

  #writable(parent: ValueMap, key: string): Value[] | ValueMap {
    const current = parent.get(key) as Value[] | ValueMap | null | undefined;
    if (current && this.#copies.has(current)) return current;
    const copy = Array.isArray(current) ? [...current] : new Map(current);
    this.#copies.add(copy);
    if (current) parent.set(key, copy);
    else this.#set(parent, key, copy);
    return copy;
  }

  #set(map: ValueMap, key: string, value: Value | undefined): void {
    const previous = map.get(key);
    this.#undo?.push(() => this.#set(map, key, previous));
    if (value === undefined) map.delete(key);
    else map.set(key, value);
  }
}
