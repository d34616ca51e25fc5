import { argumentsKey } from '../call.ts';
import type { Prompt, TraceCall } from '../trace.ts';
import type { TraceBuilder } from './builder.ts';
import { NO_ID } from './call-index.ts';
import { Recorder } from './recorder.ts';

// Neither can be the JSON text of an id or of arguments.
const ANY = '*';
const UNRECORDED = '?';

/** One object for each call, reply or prompt of the trace. */
type Subject = { turn?: number } | { turn: number; call: TraceCall; index: number };

interface Entry {
  subject: Subject;
  id: string;
  /** When it was filed. */
  mark: number;
  /** Set once the call is filed again, with an id or arguments that this entry lacked. */
  outdated?: true;
}

/** The trace so far, indexed so that a call or reply that is told again can be recognised. */
export class SeenIndex {
  readonly index = new Map<string, Entry[]>();
  /** Counts entries as they are filed. */
  mark = 0;
  turn = 0;

  file(subject: Subject, id: string, keys: string[]): void {
    const entry = { subject, id, mark: this.mark++ };
    for (const key of keys) {
      const entries = this.index.get(key);
      if (entries) entries.push(entry);
      else this.index.set(key, [entry]);
    }
  }
}

/**
 * One telling of the run: a model's output, the history in one request, or the tool spans together.
 * A telling tells each call once, so its calls pair off one to one with those that the index has
 * filed from `since` on, and the rest are new. A pair has the same tool, and neither its ids nor its
 * arguments differ.
 */
export class MergingRecorder extends Recorder {
  readonly #seen: SeenIndex;
  readonly #since: number;
  readonly #told = new Set<Subject>();
  readonly #cursors = new Map<string, number>();
  /** The turn of the message in progress, once something in it has shown which it is. */
  #turn: number | undefined;
  /** The index's mark for the last call told. */
  lastMark = 0;

  constructor(trace: TraceBuilder, seen: SeenIndex, since: number) {
    super(trace);
    this.#seen = seen;
    this.#since = since;
  }

  protected onTurn(): void {
    this.#turn = undefined;
  }

  protected onReply(reply: string): void {
    const keys = [`reply ${reply}`];
    if (this.#pair(keys)) return;
    this.#fileNew({ turn: this.#currentTurn() }, keys);
    this.trace.addReply(reply);
  }

  protected onPrompt(prompt: Prompt): void {
    const keys = [`${prompt.role} ${prompt.text}`];
    if (this.#pair(keys)) return;
    this.#fileNew({}, keys);
    this.trace.addPrompt(prompt);
  }

  protected onCall(call: TraceCall, id: string): number {
    const args = isUnrecorded(call) ? UNRECORDED : argumentsKey(call);
    const entry = this.#pair(
      keysOf(
        call.tool,
        id === NO_ID ? [ANY] : [idKey(id), idKey(NO_ID)],
        args === UNRECORDED ? [ANY] : [args, UNRECORDED],
      ),
    );
    this.lastMark = entry?.mark ?? this.#seen.mark;
    if (!entry || !('call' in entry.subject)) {
      const turn = this.#currentTurn();
      const index = this.trace.addCall(call, turn, id);
      this.#fileNew({ turn, call, index }, keysFor(call, id, args), id);
      return index;
    }
    const { call: known, index, turn } = entry.subject;
    const addsId = entry.id === NO_ID && id !== NO_ID;
    const addsArguments = isUnrecorded(known) && args !== UNRECORDED;
    if (addsArguments) Object.assign(known, call, { turn });
    if (addsId || addsArguments) {
      entry.outdated = true;
      const knownArgs = isUnrecorded(known) ? UNRECORDED : argumentsKey(known);
      this.#seen.file(entry.subject, entry.id || id, keysFor(known, entry.id || id, knownArgs));
    }
    return index;
  }

  #currentTurn(): number {
    this.#turn ??= ++this.#seen.turn;
    return this.#turn;
  }

  #fileNew(subject: Subject, keys: string[], id = NO_ID): void {
    this.#told.add(subject);
    this.#seen.file(subject, id, keys);
  }

  /** Takes the earliest entry that this telling has not told of, under the first key that has one. */
  #pair(keys: string[]): Entry | undefined {
    for (const key of keys) {
      const entries = this.#seen.index.get(key);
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

/** Some tool spans hold the value of a tool's only argument, without its name. */
function keysFor(call: TraceCall, id: string, args: string): string[] {
  const [only, second] = Object.values(call.args ?? {});
  const bare = typeof only === 'string' && second === undefined ? [JSON.stringify(only)] : [];
  return keysOf(call.tool, [idKey(id), ANY], [args, ANY, ...bare]);
}

function isUnrecorded(call: TraceCall): boolean {
  return call.args === null && call.raw === undefined;
}
