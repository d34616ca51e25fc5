import { isRecord } from '../../../lib/json.ts';
import type { Trace, TraceCall } from '../trace.ts';
import { addCall, CallIds, NO_ID, Recorder } from '../transcript.ts';

// Neither can be the JSON text of an id or of arguments.
const ANY = '*';
const UNRECORDED = '?';

interface Entry {
  /** One object for each call or reply of the trace. */
  subject: TraceCall | { reply: string; turn: number };
  id: string;
  /** When it was filed. */
  mark: number;
  /** Set once the call is filed again, with an id or arguments that this entry lacked. */
  outdated?: true;
}

/** The trace so far, indexed so that a call or reply that is told again can be recognised. */
export class Ledger {
  readonly trace: Trace = { calls: [], replies: [] };
  readonly ids = new CallIds();
  readonly index = new Map<string, Entry[]>();
  /** Counts entries as they are filed. */
  mark = 0;
  turn = 0;

  file(subject: Entry['subject'], id: string, keys: string[]): void {
    const entry = { subject, id, mark: this.mark++ };
    for (const key of keys) {
      const entries = this.index.get(key);
      if (entries) entries.push(entry);
      else this.index.set(key, [entry]);
    }
  }
}

/**
 * One account of the run: a model's output, the history in one request, or the tool spans together.
 * An account tells each call once, so its calls pair off one to one with those that the ledger has
 * filed from `since` on, and the rest are new. A pair has the same tool, and neither its ids nor its
 * arguments differ.
 */
export class Account extends Recorder {
  readonly #ledger: Ledger;
  readonly #since: number;
  readonly #told = new Set<Entry['subject']>();
  readonly #cursors = new Map<string, number>();
  readonly #answered = new CallIds();
  /** The turn of the message in progress, once something in it has shown which it is. */
  #turn: number | undefined;
  /** The ledger's mark for the last call told. */
  lastMark = 0;

  constructor(ledger: Ledger, since: number) {
    super();
    this.#ledger = ledger;
    this.#since = since;
  }

  protected onTurn(): void {
    this.#turn = undefined;
  }

  protected onReply(reply: string): void {
    const keys = [`reply ${reply}`];
    if (this.#pair(keys)) return;
    const subject = { reply, turn: this.#currentTurn() };
    this.#told.add(subject);
    this.#ledger.trace.replies.push(reply);
    this.#ledger.file(subject, NO_ID, keys);
  }

  protected onCall(call: TraceCall, id: string): void {
    const ledger = this.#ledger;
    const args = argumentsKey(call);
    const entry = this.#pair(
      keysOf(
        call.tool,
        id === NO_ID ? [ANY] : [idKey(id), idKey(NO_ID)],
        args === UNRECORDED ? [ANY] : [args, UNRECORDED],
      ),
    );
    this.lastMark = entry?.mark ?? ledger.mark;
    if (!entry || !('tool' in entry.subject)) {
      addCall(ledger.trace, call, this.#currentTurn());
      ledger.ids.add(id);
      this.#told.add(call);
      this.#file(call, id, args);
      return;
    }
    const known = entry.subject;
    const addsId = entry.id === NO_ID && id !== NO_ID;
    const addsArguments = isUnrecorded(known) && args !== UNRECORDED;
    if (!addsId && !addsArguments) return;
    if (addsArguments) Object.assign(known, call, { turn: known.turn });
    entry.outdated = true;
    this.#file(known, entry.id || id, argumentsKey(known));
  }

  protected answers(id: string): boolean {
    return this.#answered.answer(id, this.#ledger.ids);
  }

  #currentTurn(): number {
    this.#turn ??= ++this.#ledger.turn;
    return this.#turn;
  }

  #file(call: TraceCall, id: string, args: string): void {
    this.#ledger.file(call, id, keysOf(call.tool, [idKey(id), ANY], [args, ANY]));
  }

  /** Takes the earliest entry that this account has not told of, under the first key that has one. */
  #pair(keys: string[]): Entry | undefined {
    for (const key of keys) {
      const entries = this.#ledger.index.get(key);
      if (!entries) continue;
      let cursor = this.#cursors.get(key) ?? this.#firstInRange(entries);
      let entry = entries[cursor];
      while (entry && (entry.outdated || this.#told.has(entry.subject))) entry = entries[++cursor];
      this.#cursors.set(key, cursor);
      if (!entry) continue;
      this.#told.add(entry.subject);
      this.#turn ??= entry.subject.turn;
      return entry;
    }
    return undefined;
  }

  /** A binary search: entries are in the order of their marks. */
  #firstInRange(entries: Entry[]): number {
    let low = 0;
    for (let high = entries.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((entries[middle]?.mark ?? 0) < this.#since) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function keysOf(tool: string, ids: string[], argumentKeys: string[]): string[] {
  const name = JSON.stringify(tool);
  return ids.flatMap((id) => argumentKeys.map((args) => `${name} ${id} ${args}`));
}

function idKey(id: string): string {
  return JSON.stringify(id);
}

function isUnrecorded(call: TraceCall): boolean {
  return call.args === null && call.raw === undefined;
}

/** The same for equal arguments, whatever the order of their keys. */
function argumentsKey(call: TraceCall): string {
  if (isUnrecorded(call)) return UNRECORDED;
  return JSON.stringify(call.args ?? call.raw, (_key, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}
