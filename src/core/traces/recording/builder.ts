import { LIMITS } from '../../../lib/limits.ts';
import { TooManyCallsError } from '../errors.ts';
import type { Prompt, Step, ToolDefinition, ToolResult, Trace, TraceCall } from '../trace.ts';
import { CallIndex, callId, idKey, NO_ID } from './call-index.ts';
import { contentText, keep, marksFailure } from './content.ts';
import { definitionsIn } from './definitions.ts';

const MOST_GAPS = 10;
const MOST_TOOLS = 2000;

/** The OpenAI Agents SDK answers its own hand-offs with this, which is all that marks one in a history. */
const HAND_OFF_RESULT = /^\{"assistant": ?"[^"]{0,200}"\}$/;

/** The trace while it is put together. It takes what it is given: recorders decide what is new. */
export class TraceBuilder {
  readonly calls: TraceCall[] = [];
  readonly replies: string[] = [];
  readonly index = new CallIndex();
  hasPrompt = false;
  /** Whether the agent has made a call by writing it in a reply. */
  writesCalls = false;
  readonly #steps: Step[] = [];
  readonly #gaps: string[] = [];
  #results: Map<number, ToolResult> | undefined;
  #tools: Map<string, ToolDefinition> | undefined;
  #isInterleaved = false;

  /** Returns the call's index. */
  addCall(call: TraceCall, turn: number, id: string): number {
    const index = this.calls.length;
    if (index === LIMITS.callsPerRun) throw new TooManyCallsError();
    call.turn = Math.max(turn, 1);
    this.calls.push(call);
    this.index.add(index, id, call.tool);
    this.#steps.push({ call: index });
    this.#isInterleaved ||= this.replies.length > 0;
    return index;
  }

  addReply(text: string): void {
    this.#steps.push({ reply: this.replies.length });
    this.replies.push(text);
  }

  addPrompt(prompt: Prompt): void {
    this.#steps.push(prompt);
    this.hasPrompt = true;
  }

  /** The first result with any text is kept. `holder` is the message or part that it came in. */
  addResult(call: number, output: unknown, holder?: unknown): void {
    this.#results ??= new Map();
    const earlier = this.#results.get(call);
    const result = earlier?.text ? earlier : { ...earlier, call, ...keep(contentText(output)) };
    if (marksFailure(holder) || marksFailure(output)) result.failed = true;
    this.#results.set(call, result);
    if (this.calls[call]?.tool.startsWith('transfer_to_') && HAND_OFF_RESULT.test(result.text)) {
      this.markHarmless(call);
    }
  }

  lastCallWith(id: unknown): TraceCall | undefined {
    return callId(id) === NO_ID ? undefined : this.calls[this.index.under(idKey(callId(id))).at(-1) ?? -1];
  }

  /** The tools that were defined or called so far. */
  toolNames(): Set<unknown> {
    return new Set([...(this.#tools?.keys() ?? []), ...this.calls.map(({ tool }) => tool)]);
  }

  /** For a framework whose own tools are known by their names. */
  markHarmlessTools(tools: string[]): void {
    for (const call of this.calls) if (tools.includes(call.tool)) call.harmless = true;
  }

  markHarmless(index: number): void {
    const call = this.calls[index];
    if (call) call.harmless = true;
  }

  addTools(tools: unknown): void {
    if (!tools) return;
    this.#tools ??= new Map();
    for (const tool of definitionsIn(tools)) {
      if (this.#tools.size < MOST_TOOLS && !this.#tools.get(tool.name)?.parameters) {
        this.#tools.set(tool.name, tool);
      }
    }
  }

  /** Notes that calls may be missing. The cause is shown to the user as part of a sentence. */
  addGap(cause: string): void {
    if (this.#gaps.length < MOST_GAPS && !this.#gaps.includes(cause)) this.#gaps.push(cause);
  }

  finish(): Trace {
    const trace: Trace = { calls: this.calls, replies: this.replies };
    if (this.#gaps.length > 0) trace.gaps = this.#gaps;
    if (this.hasPrompt || this.#isInterleaved) trace.conversation = this.#steps;
    if (this.#results) trace.results = [...this.#results.values()].sort((a, b) => a.call - b.call);
    if (this.#tools?.size) trace.tools = [...this.#tools.values()];
    return trace;
  }
}
