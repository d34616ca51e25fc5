import { isRecord, parseJson } from '../../../lib/json.ts';
import type { RunReader } from '../format.ts';
import type { MergingRecorder } from '../recording/merging.ts';
import type { AgentSpan, Placed } from './span.ts';
import { linkSpans, type Node, timeline } from './timeline.ts';

const CALLED_A_TOOL = /tool[-_]?(call|use)|function_call/i;

/** Reads spans in the order they happened. A call that several spans tell of is one call. */
export function readSpans(spans: AgentSpan[], all: Placed[], run: RunReader): void {
  const nodes = linkSpans(spans, all);
  const reader = new SpanReader(run);
  for (const { action, node } of timeline(nodes)) reader[action](node);
  reader.finish(nodes);
}

class SpanReader {
  readonly #run: RunReader;
  readonly #executions: MergingRecorder;
  /** The run's mark and its number of calls once a span's input was read. */
  readonly #opened = new Map<Node, { mark: number; calls: number }>();
  /** For each tool span, the telling of the same call by the layers below it, such as an MCP client. */
  readonly #inner = new Map<Node | undefined, { tool: unknown; telling: MergingRecorder }>();
  /** The spans that have an output, or have one below them. */
  readonly #answered = new Set<Node | undefined>();
  /** The model calls that have one of their own. */
  readonly #answeredModels = new Set<Node | undefined>();
  #hasContent = false;
  /** The number of calls when a model stopped to call a tool and its span didn't say which. */
  #awaitedAfter: number | undefined;

  constructor(run: RunReader) {
    this.#run = run;
    this.#executions = run.merging().out;
  }

  open(node: Node): void {
    const { span } = node;
    this.#run.trace.addTools(span.tools);
    for (const input of span.inputs) this.#readMessages(input, span, 'input', 0);
    if (span.dropped) this.#run.trace.addGap('a span dropped attributes or events');
    this.#opened.set(node, { mark: this.#run.mark, calls: this.#callCount });
  }

  /** Outputs can only repeat what was first told while their span was open. */
  close(node: Node): void {
    const { span } = node;
    const { mark, calls } = this.#opened.get(node) ?? { mark: 0, calls: 0 };
    const messages = span.outputs.flatMap((output) => this.#readMessages(output, span, 'output', mark));
    if (span.history) this.#readMessages(span.history, span, 'history', 0);
    if (messages.length > 0) this.#markAnswered(node);
    const calledATool = [
      span.finishReasons,
      ...messages.filter(isRecord).map((message) => message.finish_reason),
    ]
      .flat()
      .some((reason) => typeof reason === 'string' && CALLED_A_TOOL.test(reason));
    if (calledATool && this.#callCount === calls) {
      // An enclosing span waits for the same call as its child.
      if (!node.sumsUp) this.#settle();
      this.#awaitedAfter ??= calls;
    }
  }

  execute(node: Node): void {
    const { execution, failed } = node.span;
    const { tool, args, id, result } = execution ?? {};
    const outer = this.#inner.get(node.parent);
    const telling = outer && outer.tool === tool ? outer.telling : this.#executions;
    telling.nextTurn();
    this.#run.trace.addResult(telling.call(tool, args, id), result, { is_error: failed });
    this.#inner.set(node, { tool, telling: this.#run.merging(telling.lastMark).out });
  }

  /** With content capture off no model call has an output, and the tool spans are the whole record. */
  finish(nodes: Node[]): void {
    this.#settle();
    const lostOutput = (node: Node) =>
      node.span.isModelCall &&
      !node.span.failed &&
      (this.#hasContent || node.span.recordsContent) &&
      !this.#answered.has(node) &&
      !this.#answeredModels.has(node.parent);
    if (nodes.some(lostOutput)) this.#run.trace.addGap("a model call's output is missing");
  }

  get #callCount(): number {
    return this.#run.trace.calls.length;
  }

  #markAnswered(node: Node): void {
    if (node.span.isModelCall) this.#answeredModels.add(node);
    for (let next: Node | undefined = node; next && !this.#answered.has(next); next = next.parent) {
      this.#answered.add(next);
    }
  }

  #settle(): void {
    if (this.#awaitedAfter === this.#callCount) {
      this.#run.trace.addGap('a model stopped to call a tool, and no span says which');
    }
    this.#awaitedAfter = undefined;
  }

  #readMessages(value: unknown, span: AgentSpan, side: string, since: number): unknown[] {
    const parsed = typeof value === 'string' ? parseJson(value) : value;
    const reading = this.#run.merging(since);
    if (parsed === undefined) {
      reading.out.gap("a span's messages are cut off");
      // An input's text is not searched for leaks: it holds tool results.
      if (side === 'output') reading.out.unreadable('', value);
      return [];
    }
    const messages = Array.isArray(parsed) ? parsed : [parsed];
    this.#hasContent ||= messages.length > 0;
    reading.entries(messages, `${span.path}, ${side} messages`);
    return messages;
  }
}
