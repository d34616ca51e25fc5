import { type Fields, isRecord, parseJson } from '../../../lib/json.ts';
import type { Signal } from './otlp.ts';
import { executionOf } from './spans.ts';

const CHOICE = 'gen_ai.choice';
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const OUTPUT_KEYS = ['gen_ai.output.messages', 'gen_ai.completion'];
const UNREADABLE: Fields = {};

/**
 * Older instrumentations report a model's request and response as events. Each such exchange becomes a
 * child of its span that has the attributes of today's conventions, so that one reader serves both.
 */
export function exchangesOf(events: Signal[], spans: Map<string, Signal>): Signal[] {
  const exchanges: Signal[] = [];
  const latest = new Map<string, { exchange: Signal; input: Fields[]; output: Fields[] }>();
  const answered = new Set<string>();
  for (const event of events.toSorted((a, b) => Number(a.start - b.start))) {
    const role = MESSAGE_EVENT.exec(event.name)?.[1];
    const span = spans.get(event.id);
    // A streamed response is reported when it ends, which can be after its first tool has started.
    const start = span && !answered.has(event.id) ? span.start : event.start;
    if (event.name === CHOICE || OUTPUT_KEYS.some((key) => event.attributes.has(key))) answered.add(event.id);
    const child = { ...event, id: event.path, parentId: event.id, start };
    if (role === undefined && event.name !== CHOICE) {
      exchanges.push(child);
      continue;
    }
    // The message events of a tool's span hold its result.
    if (span && executionOf(span)) continue;
    let current = latest.get(event.id);
    const body = bodyOf(event);
    const isFurtherChoice = role === undefined && Boolean(body.index);
    if (!current || (current.output.length > 0 && !isFurtherChoice)) {
      current = { exchange: child, input: [], output: [] };
      child.attributes = new Map<string, unknown>([
        ['gen_ai.input.messages', current.input],
        ['gen_ai.output.messages', current.output],
      ]);
      latest.set(event.id, current);
      exchanges.push(child);
    }
    current.exchange.dropped ||= event.dropped || body === UNREADABLE;
    if (role === 'tool') current.input.push({ role, tool_call_id: body.id ?? body.tool_call_id });
    else if (role) current.input.push(messageOf(body, role));
    else current.output.push(choiceOf(body));
  }
  return exchanges;
}

/** A log record has a body. A span event has none, and holds the same fields as attributes or as JSON text. */
function bodyOf({ body, attributes }: Signal): Fields {
  const content = body ?? attributes.get('gen_ai.event.content') ?? Object.fromEntries(attributes);
  const parsed = typeof content === 'string' ? parseJson(content) : content;
  return isRecord(parsed) ? parsed : UNREADABLE;
}

function choiceOf({ message, ...choice }: Fields): Fields {
  const parsed = typeof message === 'string' ? parseJson(message) : message;
  const fields = isRecord(parsed)
    ? parsed
    : { content: Array.isArray(parsed) ? parsed : (message ?? choice.content) };
  return messageOf({ ...choice, ...fields, tool_calls: fields.tool_calls ?? choice.tool_calls }, 'assistant');
}

function messageOf(body: Fields, role: string): Fields {
  const calls = body.tool_calls;
  const content = role === 'assistant' || Array.isArray(body.content) ? body.content : undefined;
  return {
    ...body,
    role,
    content,
    tool_calls: typeof calls === 'string' ? (parseJson(calls) ?? calls) : calls,
  };
}
