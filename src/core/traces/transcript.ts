import { LIMITS } from '../../lib/limits.ts';
import { readCall, unreadableCall } from './call.ts';
import { TooManyCallsError } from './errors.ts';
import type { Trace, TraceCall } from './trace.ts';

export const NO_ID = '';

export function callId(id: unknown): string {
  return typeof id === 'string' || typeof id === 'number' ? String(id).trim() : NO_ID;
}

/** What a reader writes its findings to, in the order it meets them. */
export abstract class Recorder {
  #reply = '';

  /** Starts the next assistant message. */
  nextTurn(): void {
    this.endReply();
    this.onTurn();
  }

  /** Adjacent pieces of text make one reply: providers cut a sentence wherever a citation starts. */
  say(text: string): void {
    this.#reply += text;
  }

  endReply(): void {
    if (this.#reply.trim() !== '') this.onReply(this.#reply);
    this.#reply = '';
  }

  call(tool: unknown, args: unknown, id?: unknown): void {
    this.endReply();
    this.onCall(readCall(tool, args, 0), callId(id));
  }

  unreadable(tool?: unknown, known?: unknown, id?: unknown): void {
    this.endReply();
    this.onCall(unreadableCall(tool, known, 0), callId(id));
  }

  /** A result that answers no call shows that a call was made and not recorded. */
  result(id: unknown, tool?: unknown): void {
    if (this.answers(callId(id), tool)) return;
    this.unreadable(tool, undefined, id);
    this.answers(callId(id), tool);
  }

  protected abstract onTurn(): void;
  protected abstract onReply(text: string): void;
  /** Gives the call its turn. */
  protected abstract onCall(call: TraceCall, id: string): void;
  /** Pairs a result with a call that has none yet, or returns false. */
  protected abstract answers(id: string, tool: unknown): boolean;
}

/** The ids of calls. They are counted, because real ids repeat or are missing. */
export class CallIds {
  readonly #counts = new Map<string, number>();
  total = 0;

  add(id: string): void {
    this.#counts.set(id, this.count(id) + 1);
    this.total++;
  }

  count(id: string): number {
    return this.#counts.get(id) ?? 0;
  }

  /** Marks one more of `made` as answered, if any is left that a result with this id could answer. */
  answer(id: string, made: CallIds): boolean {
    if (this.total >= made.total) return false;
    if (this.count(id) < made.count(id)) this.add(id);
    else if (this.count(NO_ID) < made.count(NO_ID)) this.add(NO_ID);
    else if (id === NO_ID) this.total++;
    else return false;
    return true;
  }
}

export function addCall(trace: Trace, call: TraceCall, turn: number): void {
  if (trace.calls.length === LIMITS.callsPerRun) throw new TooManyCallsError();
  call.turn = Math.max(turn, 1);
  trace.calls.push(call);
}

/** Records a format that tells each thing once. */
export class Transcript extends Recorder {
  readonly #trace: Trace = { calls: [], replies: [] };
  readonly #made = new CallIds();
  readonly #answered = new CallIds();
  readonly #tools = new Set<string>();
  #turn = 0;

  finish(): Trace {
    this.endReply();
    return this.#trace;
  }

  protected onTurn(): void {
    this.#turn++;
  }

  protected onReply(text: string): void {
    this.#trace.replies.push(text);
  }

  protected onCall(call: TraceCall, id: string): void {
    addCall(this.#trace, call, this.#turn);
    this.#made.add(id);
    this.#tools.add(call.tool);
  }

  protected answers(id: string, tool: unknown): boolean {
    if (id === NO_ID && typeof tool === 'string' && tool !== '' && !this.#tools.has(tool)) return false;
    return this.#answered.answer(id, this.#made);
  }
}
