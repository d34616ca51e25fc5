import DataLoader from 'dataloader';
import { Sql, type SqlReader } from '../sql.ts';

/** Enough to share the cost of a round trip, and few enough to keep several connections busy. */
const MOST_MERGED = 8;

type Numbered = { merged: number };

/** One statement that runs `text` for each list of values, and numbers each row by its list. */
function merged(text: string, valueLists: readonly unknown[][]): Sql {
  const first = valueLists[0] as unknown[];
  const arrays = first.map((value) => `?::${typeof value === 'number' ? 'bigint' : 'text'}[]`);
  let position = 0;
  return new Sql(
    `SELECT given.merged, found.* FROM unnest(${arrays.join(', ')})
     WITH ORDINALITY AS given(${first.map((_value, index) => `v${index}`).join(', ')}, merged)
     CROSS JOIN LATERAL (${text.replaceAll('?', () => `given.v${position++}`)}) found`,
    first.map((_value, index) => valueLists.map((values) => values[index])),
  );
}

/** Sends SELECTs of the same text that are made at the same moment as one statement. */
export function mergingSelects(all: SqlReader['all']): SqlReader['all'] {
  const loaders = new Map<string, DataLoader<unknown[], unknown[]>>();

  async function selectEach(text: string, valueLists: readonly unknown[][]) {
    if (valueLists.length === 1) return [await all(new Sql(text, valueLists[0]))];
    const rowLists = valueLists.map((): unknown[] => []);
    for (const row of await all<Numbered>(merged(text, valueLists))) rowLists[row.merged - 1]?.push(row);
    return rowLists;
  }

  return <Row>({ text, values }: Sql) => {
    let loader = loaders.get(text);
    if (!loader) {
      loader = new DataLoader((lists) => selectEach(text, lists), {
        cache: false,
        maxBatchSize: MOST_MERGED,
      });
      loaders.set(text, loader);
    }
    return loader.load(values) as Promise<Row[]>;
  };
}
