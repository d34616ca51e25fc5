import { groupBy } from '../../../lib/group-by.ts';
import { type Fields, isRecord, parseJson } from '../../../lib/json.ts';
import { checkTellings } from '../errors.ts';
import { contentText } from '../recording/content.ts';
import { executionOf, isModelCall } from './gen-ai.ts';
import type { Signal } from './otlp.ts';

const CHOICE = 'gen_ai.choice';
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const OUTPUT = 'gen_ai.output.messages';
const OUTPUT_KEYS = [OUTPUT, 'gen_ai.completion'];
const UNREADABLE: Fields = {};

/**
 * Older instrumentations report a model's request and response as events. Each such exchange becomes a
 * child of its span that has the attributes of today's conventions, so that one reader serves both.
 */
export function exchangesOf(recorded: Signal[], allSpans: Signal[]): Signal[] {
  const spans = new Map(allSpans.map((span) => [span.id, span]));
  const events = [...recorded, ...allSpans.flatMap(eventsInAttribute)];
  const exchanges: Signal[] = [];
  const latest = new Map<string, { exchange: Signal; input: Fields[]; output: Fields[] }>();
  const answered = new Set<string>();
  const toolSpans = new Set(allSpans.filter((span) => executionOf(span)));
  for (const event of events.toSorted((a, b) => Number(a.start - b.start))) {
    checkTellings(exchanges.length);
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
    if (span && toolSpans.has(span)) {
      addToToolSpan(span, role, bodyOf(event));
      continue;
    }
    let current = latest.get(event.id);
    const body = bodyOf(event);
    const isFurtherChoice = role === undefined && Boolean(body.index);
    if (!current || (current.output.length > 0 && !isFurtherChoice)) {
      current = { exchange: child, input: [], output: [] };
      child.attributes = new Map<string, unknown>([
        ['gen_ai.input.messages', current.input],
        [OUTPUT, current.output],
      ]);
      latest.set(event.id, current);
      exchanges.push(child);
    }
    current.exchange.dropped ||= event.dropped || body === UNREADABLE;
    if (role === 'tool') current.input.push(resultOf(body));
    else if (role) current.input.push(messageOf(body, role));
    else current.output.push(choiceOf(body));
  }
  return withoutSummaries(exchanges, allSpans, spans);
}

/** The only exchange of an agent's span sums up the spans below it, so it is the span's own. */
function withoutSummaries(exchanges: Signal[], allSpans: Signal[], spans: Map<string, Signal>): Signal[] {
  const parents = new Set(allSpans.map(({ parentId }) => parentId));
  const bySpan = groupBy(exchanges, ({ parentId }) => parentId);
  return exchanges.filter(({ parentId, attributes, dropped }) => {
    const span = spans.get(parentId);
    if (!span || !parents.has(parentId) || isModelCall(span) || bySpan.get(parentId)?.length !== 1)
      return true;
    if (!attributes.has(OUTPUT) || [...attributes.keys()].some((key) => span.attributes.has(key)))
      return true;
    for (const [key, value] of attributes) span.attributes.set(key, value);
    span.dropped ||= dropped;
    return false;
  });
}

/** Pydantic AI's first version keeps a model call's events in one attribute, as JSON text. */
function eventsInAttribute(span: Signal): Signal[] {
  const text = span.attributes.get('events');
  if (typeof text !== 'string' || !span.attributes.has('gen_ai.operation.name')) return [];
  const bodies = parseJson(text);
  if (!Array.isArray(bodies) || !bodies.every(isRecord)) return [{ ...span, name: CHOICE, body: '' }];
  const attributes = new Map<string, unknown>();
  return bodies.map((body, index) => ({
    ...span,
    path: `${span.path}.events[${index}]`,
    name: contentText(body['event.name']),
    attributes,
    body,
  }));
}

/** The events of a tool's span hold its result. Strands puts the arguments in one as well. */
function addToToolSpan({ attributes }: Signal, role: string | undefined, body: Fields): void {
  const provider = attributes.get('gen_ai.system') ?? attributes.get('gen_ai.provider.name');
  const holdsArguments = role === 'tool' && provider === 'strands-agents';
  const key = holdsArguments ? 'gen_ai.tool.call.arguments' : 'gen_ai.tool.call.result';
  if (!attributes.has(key)) attributes.set(key, body.content ?? body.message);
}

/** A log record has a body. A span event has none, and holds the same fields as attributes or as JSON text. */
function bodyOf({ body, attributes }: Signal): Fields {
  const content = body ?? attributes.get('gen_ai.event.content') ?? Object.fromEntries(attributes);
  const parsed = typeof content === 'string' ? parseJson(content) : content;
  return isRecord(parsed) ? parsed : UNREADABLE;
}

/** Strands writes Bedrock's content blocks as JSON text. Other text that happens to be JSON stays text. */
function contentOf(content: unknown): unknown {
  if (
    typeof content !== 'string' ||
    !/^\[\s*\{\s*"(text|type|tool[UR]|reasoning|citations|guard|cache|image|document)/.test(content)
  ) {
    return content;
  }
  return parseJson(content) ?? [{ type: 'truncated', input: content }];
}

function resultOf(body: Fields): Fields {
  const id = body.id ?? body.tool_call_id;
  return { role: 'tool', tool_call_id: id, content: id ? body.content : contentOf(body.content) };
}

function choiceOf({ message, 'tool.result': _result, ...choice }: Fields): Fields {
  const parsed = typeof message === 'string' ? parseJson(message) : message;
  const fields = isRecord(parsed)
    ? parsed
    : { content: Array.isArray(parsed) ? parsed : (message ?? choice.content) };
  return messageOf({ ...choice, ...fields, tool_calls: fields.tool_calls ?? choice.tool_calls }, 'assistant');
}

function messageOf(body: Fields, role: string): Fields {
  const calls = body.tool_calls;
  const content = contentOf(body.content);
  const isParts = Array.isArray(content) && content.every(isRecord);
  return {
    ...body,
    role,
    content: role === 'assistant' || isParts ? content : contentText(content),
    tool_calls: typeof calls === 'string' ? (parseJson(calls) ?? calls) : calls,
  };
}
