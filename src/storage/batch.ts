import DataLoader from 'dataloader';
import type { Database } from './database.ts';

/**
 * Looks up, in one statement, everything that is asked for in one turn of the event loop, across requests.
 * Nothing is remembered, so an answer is never older than its question.
 */
export function batchedLookup<Row>(
  find: (db: Database, keys: string[]) => Promise<Row[]>,
  keyOf: (row: Row) => string,
) {
  const loaders = new WeakMap<Database, DataLoader<string, Row | undefined>>();

  async function findEach(db: Database, keys: readonly string[]) {
    const found = new Map<string, Row>();
    for (const row of await find(db, [...new Set(keys)])) found.set(keyOf(row), row);
    return keys.map((key) => found.get(key));
  }

  return (db: Database, key: string) => {
    let loader = loaders.get(db);
    if (!loader) {
      loader = new DataLoader((keys) => findEach(db, keys), { cache: false, batchScheduleFn: setImmediate });
      loaders.set(db, loader);
    }
    return loader.load(key);
  };
}
