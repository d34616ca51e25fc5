/** A statement or a part of one. Values are always bound, never spliced into the text. */
export class Sql {
  constructor(
    readonly text: string,
    readonly values: unknown[] = [],
  ) {}
}

export function sql(strings: TemplateStringsArray, ...parts: unknown[]): Sql {
  let text = strings[0] as string;
  const values: unknown[] = [];
  parts.forEach((part, index) => {
    if (part instanceof Sql) {
      text += part.text;
      values.push(...part.values);
    } else {
      text += '?';
      values.push(part);
    }
    text += strings[index + 1];
  });
  return new Sql(text, values);
}

export const joinSql = (parts: Sql[], separator: string) =>
  new Sql(
    parts.map((part) => part.text).join(separator),
    parts.flatMap((part) => part.values),
  );

export const allOf = (conditions: Sql[]) => (conditions.length ? joinSql(conditions, ' AND ') : sql`TRUE`);

export const columnList = (columns: string[], prefix = '') =>
  columns.map((column) => `${prefix}"${column}"`).join(', ');

/** The few things that the two databases spell differently. */
export interface Dialect {
  /** Follows a column: its value is one of these. */
  among(values: readonly string[]): Sql;
  /** A table of these values, in the column `value`. */
  valuesTable(alias: string, values: readonly string[]): Sql;
  /** Joins, for each row on its left, the rows of `table` that `SELECT picked.* FROM ${from}` finds. */
  lateral(table: string, alias: string, picked: string, from: Sql): Sql;
  /** Ends a SELECT whose rows must not change until the transaction ends. */
  forUpdate: Sql;
}

type SqlValue<Value> = Value extends bigint ? number : Value extends boolean ? boolean | 0 | 1 : Value;

/** A model as SQL gives it. Every integer is a number, and SQLite has 0 and 1 for booleans. */
export type SqlRow<Model> = { [Column in keyof Model]: SqlValue<Model[Column]> };

export type ColumnTypes<Row> = Record<keyof Row & string, 'text' | 'bigint' | 'integer' | 'boolean'>;

/** A statement over many rows, which it reads from a table named `given`. */
export interface Bulk<Row> {
  columns: ColumnTypes<Row>;
  statement(given: string): string;
}

export function bulkInsert<Row>(table: string, columns: ColumnTypes<Row>, onConflict = ''): Bulk<Row> {
  const names = columnList(Object.keys(columns));
  // SQLite needs the WHERE to tell ON CONFLICT from a join's ON.
  return {
    columns,
    statement: (given) => `INSERT INTO "${table}" (${names}) SELECT * FROM ${given} WHERE TRUE ${onConflict}`,
  };
}

export interface SqlReader {
  all<Row>(statement: Sql): Promise<Row[]>;
}

/** Writes are not waited for one by one. A failed one fails the next read, or the commit. */
export interface SqlTransaction extends SqlReader {
  run(statement: Sql): void;
  bulk<Row>(statement: Bulk<Row>, rows: Row[]): void;
  /** Tells every server process, on commit, that these accounts have new verdicts. */
  announce(accountIds: string[]): void;
}
