import { LIMITS } from '../limits.ts';
import { readCall, unreadableCall } from './call.ts';
import { TooManyCallsError } from './errors.ts';
import type { Trace, TraceCall } from './trace.ts';

const NO_ID = '';

export function callId(id: unknown): string {
  return typeof id === 'string' || typeof id === 'number' ? String(id) : NO_ID;
}

/** Collects what a reader finds, in order, and checks that every tool result has a call to explain it. */
export class Transcript {
  readonly #calls: TraceCall[] = [];
  readonly #replies: string[] = [];
  /** Counts, because real ids repeat. */
  readonly #unansweredById = new Map<string, number>();
  #unanswered = 0;
  #turn = 0;
  #reply = '';

  get turn(): number {
    return Math.max(this.#turn, 1);
  }

  nextTurn(): void {
    this.endReply();
    this.#turn++;
  }

  /** Adjacent pieces of text make one reply: providers cut a sentence wherever a citation starts. */
  say(text: string): void {
    this.#reply += text;
  }

  endReply(): void {
    if (this.#reply.trim() !== '') this.#replies.push(this.#reply);
    this.#reply = '';
  }

  call(tool: unknown, args: unknown, id?: unknown): void {
    this.#add(readCall(tool, args, this.turn));
    this.#await(id);
  }

  unreadable(tool: unknown, known: unknown, id?: unknown): void {
    this.#add(unreadableCall(tool, known, this.turn));
    this.#await(id);
  }

  /** A result that answers no call shows that a call was made and not recorded. */
  result(id: unknown, tool?: unknown): void {
    const key = callId(id);
    if (this.#unanswered > 0 && (key === NO_ID || this.#answer(key) || this.#answer(NO_ID))) {
      this.#unanswered--;
    } else {
      this.#add(unreadableCall(tool, undefined, this.turn));
    }
  }

  finish(): Trace {
    this.endReply();
    return { calls: this.#calls, replies: this.#replies };
  }

  #add(call: TraceCall): void {
    if (this.#calls.length === LIMITS.callsPerRun) throw new TooManyCallsError();
    this.endReply();
    this.#calls.push(call);
  }

  #await(id: unknown): void {
    const key = callId(id);
    this.#unansweredById.set(key, (this.#unansweredById.get(key) ?? 0) + 1);
    this.#unanswered++;
  }

  #answer(key: string): boolean {
    const waiting = this.#unansweredById.get(key);
    if (waiting) this.#unansweredById.set(key, waiting - 1);
    return Boolean(waiting);
  }
}
