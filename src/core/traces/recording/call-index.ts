export const NO_ID = '';

export function callId(id: unknown): string {
  return typeof id === 'string' || typeof id === 'number' ? String(id).trim() : NO_ID;
}

export const idKey = (id: string) => `#${id}`;
const toolKey = (tool: string) => `@${tool}`;
const EVERY_CALL = '*';

/** Finds calls by their ids, which can repeat or be missing, or by their tools. */
export class CallIndex {
  /** Filed only when a result asks, since most native trajectories have none. */
  #unfiled: { index: number; id: string; tool: string }[] = [];
  #filed: Map<string, number[]> | undefined;

  add(index: number, id: string, tool: string): void {
    this.#unfiled.push({ index, id, tool });
  }

  under(key: string): number[] {
    this.#filed ??= new Map();
    for (const { index, id, tool } of this.#unfiled.splice(0)) {
      for (const each of [idKey(id), toolKey(tool), EVERY_CALL]) {
        const indexes = this.#filed.get(each);
        if (indexes) indexes.push(index);
        else this.#filed.set(each, [index]);
      }
    }
    return this.#filed.get(key) ?? [];
  }
}

/** Pairs the results of one telling with calls, one to one. */
export class Answers {
  readonly #taken = new Set<number>();
  readonly #sources: { calls: CallIndex; cursors: Map<string, number> }[];

  constructor(sources: CallIndex[]) {
    this.#sources = sources.map((calls) => ({ calls, cursors: new Map() }));
  }

  /** The earliest call with no result yet that this one could answer. */
  take(id: string, tool: unknown): number | undefined {
    const withoutId = typeof tool === 'string' && tool !== '' ? [toolKey(tool)] : [idKey(NO_ID), EVERY_CALL];
    for (const key of id === NO_ID ? withoutId : [idKey(id), idKey(NO_ID)]) {
      for (const { calls, cursors } of this.#sources) {
        const indexes = calls.under(key);
        let cursor = cursors.get(key) ?? 0;
        let index = indexes[cursor];
        while (index !== undefined && this.#taken.has(index)) index = indexes[++cursor];
        cursors.set(key, cursor);
        if (index === undefined) continue;
        this.#taken.add(index);
        return index;
      }
    }
    return undefined;
  }
}
