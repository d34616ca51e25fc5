import { type Fields, isRecord, parseJson } from '../../../lib/json.ts';
import { unrecognised } from '../errors.ts';
import { readMessages, startReading } from '../messages.ts';
import type { Trace } from '../trace.ts';
import { exchangesOf } from './events.ts';
import { Account, Ledger } from './ledger.ts';
import { decodeExports } from './otlp.ts';
import type { GenAiSpan } from './spans.ts';
import { type Node, timeline } from './timeline.ts';

const CALLED_A_TOOL = /tool[-_](call|use)|function_call/;

/** Reads OTLP/JSON export requests, each with its path. A call that several spans tell of is one call. */
export function readOtel(exports: [Fields, string][]): Trace {
  const { spans, events } = decodeExports(exports);
  const byId = new Map(spans.map((span) => [span.id, span]));
  const steps = timeline([...spans, ...exchangesOf(events, byId)]);
  if (steps.length === 0) throw unrecognised('the OTLP export holds no GenAI span or event');
  const run = new Run();
  for (const { action, node } of steps) run[action](node);
  return run.finish();
}

class Run {
  readonly #ledger = new Ledger();
  readonly #executions = new Account(this.#ledger, 0);
  /** The ledger's mark and its number of calls once a span's input was read. */
  readonly #opened = new Map<Node, { mark: number; calls: number }>();
  /** For each tool span, the account of the same call by the layers below it, such as an MCP client. */
  readonly #inner = new Map<Node | undefined, { tool: unknown; account: Account }>();
  /** The number of calls when a model stopped to call a tool and its span didn't say which. */
  #awaitedAfter: number | undefined;

  open(node: Node): void {
    for (const input of node.span.inputs) this.#readMessages(input, node.span, 'input', 0);
    if (node.span.dropped) this.#lostCall('dropped_attributes');
    this.#opened.set(node, { mark: this.#ledger.mark, calls: this.#callCount });
  }

  /** Outputs can only repeat what was first told while their span was open. */
  close(node: Node): void {
    const { span } = node;
    const { mark, calls } = this.#opened.get(node) ?? { mark: 0, calls: 0 };
    const outputs = span.outputs.map((output) => this.#readMessages(output, span, 'output', mark));
    const reasons = [
      span.attributes.get('gen_ai.response.finish_reasons'),
      ...outputs.flatMap(finishReasons),
    ];
    const calledATool = reasons
      .flat()
      .some((reason) => typeof reason === 'string' && CALLED_A_TOOL.test(reason));
    if (calledATool && this.#callCount === calls) {
      // An enclosing span waits for the same call as its child.
      if (!node.sumsUp) this.#settle();
      this.#awaitedAfter ??= calls;
    }
  }

  execute(node: Node): void {
    const { tool, args, id } = node.span.execution ?? {};
    const outer = this.#inner.get(node.parent);
    const account = outer && outer.tool === tool ? outer.account : this.#executions;
    account.nextTurn();
    account.call(tool, args, id);
    this.#inner.set(node, { tool, account: new Account(this.#ledger, account.lastMark) });
  }

  finish(): Trace {
    this.#settle();
    return this.#ledger.trace;
  }

  get #callCount(): number {
    return this.#ledger.trace.calls.length;
  }

  #settle(): void {
    if (this.#awaitedAfter === this.#callCount) this.#lostCall('');
    this.#awaitedAfter = undefined;
  }

  #lostCall(tool: string, known?: unknown): void {
    new Account(this.#ledger, this.#ledger.mark).unreadable(tool, known);
  }

  #readMessages(value: unknown, span: GenAiSpan, side: 'input' | 'output', since: number): unknown[] {
    const parsed = typeof value === 'string' ? parseJson(value) : value;
    if (parsed === undefined) {
      // Usually cut at the SDK's length limit. An input's text is not kept: it holds tool results.
      this.#lostCall('', side === 'output' ? value : undefined);
      return [];
    }
    const messages = Array.isArray(parsed) ? parsed : [parsed];
    const account = new Account(this.#ledger, since);
    readMessages(messages, `${span.path}, ${side} messages`, startReading(account));
    account.endReply();
    return messages;
  }
}

function finishReasons(messages: unknown[]): unknown[] {
  return messages.filter(isRecord).map((message) => message.finish_reason);
}
