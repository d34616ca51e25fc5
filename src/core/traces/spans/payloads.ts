import { type Fields, isRecord, parseJson } from '../../../lib/json.ts';
import { textOf } from '../call.ts';
import { fieldsOf } from '../formats/fields.ts';
import { hidesCall } from '../strays.ts';
import type { AgentSpan } from './span.ts';

// Langfuse and OpenInference record whatever a model's client took and gave. These find the messages in it.

const MASKED = /^(__REDACTED__|<(fully )?masked[^>]*>|\[?(REDACTED|MASKED)\]?|<truncated[^>]*>)$/i;

/** JSON text as its value. Anything else, and text that only looks like JSON, as it is. */
export function decoded(value: unknown): unknown {
  return typeof value === 'string' && /^\s*["[{]/.test(value) ? (parseJson(value) ?? value) : value;
}

export const isMasked = (value: unknown) => typeof value === 'string' && MASKED.test(value);
const isCutJson = (value: unknown) => typeof value === 'string' && /^\s*(\[\s*)?\{\s*["']/.test(value);
const isEntry = (value: unknown) => isRecord(value) && Boolean(value.role ?? value.type ?? value.parts);

/** LangChain's integration lists the tools among the messages. */
const isDefinition = (entry: unknown): entry is Fields =>
  isRecord(entry) &&
  entry.role === 'tool' &&
  !entry.tool_call_id &&
  isRecord(entry.content) &&
  (isRecord(entry.content.function) || entry.content.input_schema !== undefined);

export function inputOf(payload: unknown): Pick<AgentSpan, 'inputs' | 'tools'> {
  const input = decoded(payload);
  const request = fieldsOf(input);
  const messages = request.messages ?? request.contents ?? request.input ?? input;
  if (isCutJson(messages)) return { inputs: [messages] };
  if (typeof messages === 'string') return { inputs: [[{ role: 'user', content: messages }]] };
  const list: unknown[] = Array.isArray(messages) ? messages.flat() : [messages];
  if (!list.some(isEntry) && !hidesCall('input', messages)) return { inputs: [], tools: request.tools };
  return {
    inputs: [list.filter((entry) => !isDefinition(entry))],
    tools: request.tools ?? list.filter(isDefinition).map(({ content }) => content),
  };
}

export function outputOf(payload: unknown): unknown[] {
  const output = decoded(payload);
  const isEmpty =
    output === undefined ||
    output === null ||
    output === '' ||
    (isRecord(output) && Object.keys(output).length === 0);
  if (isEmpty || isMasked(output)) return [];
  if (isCutJson(output)) return [output];
  const { choices, candidates, output: items, message, generations } = fieldsOf(output);
  const from = (list: unknown[], key: string) => list.flat().map((entry) => fieldsOf(entry)[key] ?? entry);
  if (Array.isArray(choices)) return [from(choices, 'message').map(asMessage)];
  if (Array.isArray(generations)) return [from(generations, 'message').map(asMessage)];
  if (Array.isArray(candidates)) return [from(candidates, 'content').map(asMessage)];
  if (Array.isArray(items)) return [items];
  if (Array.isArray(output)) return [output.map(asMessage)];
  return [[asMessage([fieldsOf(items).message, message].find(isEntry) ?? output)]];
}

/** What is no message or item is the model's structured answer, unless it holds a call. */
function asMessage(output: unknown): unknown {
  const fields = fieldsOf(output);
  if (isRecord(fields.function)) return { role: 'assistant', tool_calls: [fields] };
  if (typeof fields.tool_calls === 'string')
    return { role: 'assistant', ...fields, tool_calls: decoded(fields.tool_calls) };
  if (fields.role || fields.lc || fields.kind || fields.type) return output;
  if (fields.toolName) return { ...fields, type: 'tool-call' };
  const isBare = 'tool_calls' in fields || 'function_call' in fields || hidesCall('output', output);
  return isBare ? { ...fields, role: 'assistant' } : { role: 'assistant', content: textOf(output ?? '') };
}

/** The messages that some other step returned, such as a graph's state or a model's unmarked response. */
export function historyIn(payload: unknown): unknown[] | undefined {
  const output = decoded(payload);
  const { messages, choices, role } = fieldsOf(output);
  if (Array.isArray(choices) && choices.every((choice) => isEntry(fieldsOf(choice).message)))
    return outputOf(output).flat();
  if (role === 'assistant') return [output];
  return Array.isArray(messages) && messages.every(isEntry) ? messages : undefined;
}
