import DataLoader from 'dataloader';

/**
 * Looks up, in one statement, everything that is asked for in one turn of the event loop, across requests.
 * Nothing is remembered, so an answer is never older than its question.
 */
export function batchedLookup<Row>(find: (keys: string[]) => Promise<Row[]>, keyOf: (row: Row) => string) {
  const loader = new DataLoader<string, Row | undefined>(
    async (keys) => {
      const found = new Map<string, Row>();
      for (const row of await find([...new Set(keys)])) found.set(keyOf(row), row);
      return keys.map((key) => found.get(key));
    },
    { cache: false, batchScheduleFn: setImmediate },
  );
  return (key: string) => loader.load(key);
}
