import { argumentsKey, readCall, textOf, unreadableCall } from '../call.ts';
import type { Prompt, TraceCall } from '../trace.ts';
import { hasMarkup, type WrittenCall } from '../written/markup.ts';
import { piecesOf } from '../written/quoting.ts';
import type { TraceBuilder } from './builder.ts';
import { Answers, CallIndex, callId } from './call-index.ts';
import { contentText, keep } from './content.ts';

/** A tool result that stands apart from its call. */
export interface Result {
  id?: unknown;
  tool?: unknown;
  output?: unknown;
  /** The message or part that it came in, which may mark it as an error. */
  holder?: unknown;
}

const keyOf = (call: TraceCall) => `${call.tool} ${argumentsKey(call)}`;

/** What a reader writes its findings to, in the order it meets them. Each call gives back its index. */
export abstract class Recorder {
  readonly trace: TraceBuilder;
  readonly #told = new CallIndex();
  #answers: Answers | undefined;
  #reply = '';
  /** The calls of the message in progress. */
  #made: number[] = [];
  /** Those of them that the message may tell again. */
  #repeatable: Map<string, number[]> | undefined;
  /** Markup in this message that reads as a quotation. It is a call after all if a result answers it. */
  #quoted: WrittenCall[] | undefined;
  #hasDoubtfulMarkup = false;
  #hasForeignMarkup = false;

  constructor(trace: TraceBuilder) {
    this.trace = trace;
  }

  /** Starts the next assistant message. */
  nextTurn(): void {
    this.endTurn();
    this.onTurn();
  }

  endTurn(): void {
    this.endReply();
    if (this.#hasDoubtfulMarkup || (this.#hasForeignMarkup && this.#made.length === 0)) {
      this.gap('a reply holds markup that may be a tool call');
    }
    this.#hasDoubtfulMarkup = this.#hasForeignMarkup = false;
    this.#quoted = this.#repeatable = undefined;
    if (this.#made.length > 0) this.#made = [];
  }

  /** Adjacent pieces of text make one reply: providers cut a sentence wherever a citation starts. */
  say(text: string): void {
    this.#reply += text;
  }

  endReply(): void {
    const text = this.#reply;
    if (text === '') return;
    this.#reply = '';
    if (hasMarkup(text)) this.#readMarkup(text);
    else if (text.trim() !== '') this.onReply(text);
  }

  prompt(role: Prompt['role'], content: unknown): void {
    this.endReply();
    const text = contentText(content);
    if (text.trim() !== '') this.onPrompt({ role, ...keep(text) });
  }

  call(tool: unknown, args: unknown, id?: unknown): number {
    return this.#record(readCall(tool, args, 0), id);
  }

  unreadable(tool?: unknown, known?: unknown, id?: unknown): number {
    return this.#record(unreadableCall(tool, known, 0), id);
  }

  /** A framework's own work, such as a hand-off or a tool search. */
  bookkeeping(tool: unknown, args: unknown, id?: unknown): number {
    const index = this.call(tool, args ?? {}, id);
    this.trace.markHarmless(index);
    return index;
  }

  /** A call by which a framework takes the agent's answer. Its arguments are a reply. */
  finalAnswer(tool: unknown, args: unknown, id?: unknown): number {
    const index = this.bookkeeping(tool, args, id);
    this.onReply(textOf(args ?? {}));
    return index;
  }

  /** Returns the index of the call that it answers. One that answers none shows that a call was lost. */
  result({ id, tool, output, holder }: Result): number {
    this.endReply();
    this.#repeatable = undefined;
    this.#answers ??= new Answers([this.#told, this.trace.index]);
    let index = this.#answers.take(callId(id), tool);
    if (index === undefined && this.#quoted) {
      for (const call of this.#quoted) this.#recordWritten(call);
      this.#quoted = undefined;
      this.#hasDoubtfulMarkup = false;
      index = this.#answers.take(callId(id), tool);
    }
    if (index === undefined) {
      this.gap('a tool result answers no call');
      index = this.unreadable(tool, undefined, id);
      this.#answers.take(callId(id), tool);
    }
    this.trace.addResult(index, output, holder);
    return index;
  }

  gap(cause: string): void {
    this.trace.addGap(cause);
  }

  /** Says that the calls which come next may repeat, one for one, those that this message has made. */
  expectRepeats(from = 0): void {
    this.endReply();
    this.#repeatable = new Map();
    for (const index of this.#made.slice(from).reverse()) {
      const key = keyOf(this.trace.calls[index] as TraceCall);
      const indexes = this.#repeatable.get(key) ?? [];
      this.#repeatable.set(key, indexes);
      indexes.push(index);
    }
  }

  #record(call: TraceCall, id: unknown): number {
    this.endReply();
    const repeated = this.#repeatable?.get(keyOf(call))?.pop();
    const index = repeated ?? this.onCall(call, callId(id));
    if (repeated === undefined) this.#made.push(index);
    this.#told.add(index, callId(id), call.tool);
    return index;
  }

  #recordWritten({ tool, args }: WrittenCall): void {
    this.call(tool, args);
    this.trace.writesCalls = true;
  }

  #readMarkup(text: string): void {
    const before = this.#made.length;
    this.#repeatable = undefined;
    for (const piece of piecesOf(text, this.trace.writesCalls)) {
      if (piece.kind === 'text') this.onReply(piece.text);
      else if (piece.kind === 'result') this.result({ output: piece.text });
      else if (piece.kind === 'foreign') this.#hasForeignMarkup = true;
      else if (piece.kind === 'call') this.#recordWritten(piece.call);
      else {
        this.#quoted ??= [];
        this.#quoted.push(piece.call);
        this.#hasDoubtfulMarkup ||= piece.kind === 'doubtful';
      }
    }
    // Some servers parse the markup into `tool_calls` and leave it in the text as well.
    if (this.#made.length > before) this.expectRepeats(before);
  }

  protected abstract onTurn(): void;
  protected abstract onReply(text: string): void;
  protected abstract onPrompt(prompt: Prompt): void;
  /** Gives the call its turn, and returns its index. */
  protected abstract onCall(call: TraceCall, id: string): number;
}
