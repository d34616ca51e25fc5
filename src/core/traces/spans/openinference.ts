import { type Fields, isRecord } from '../../../lib/json.ts';
import { fieldsOf } from '../formats/fields.ts';
import { executionOf, readGenAiSpan } from './gen-ai.ts';
import type { Signal } from './otlp.ts';
import { decoded, historyIn, inputOf, isMasked, outputOf } from './payloads.ts';
import type { AgentSpan } from './span.ts';
import { listUnder } from './unflatten.ts';

/** Takes each entry of a list out of the one key that wraps it. */
const unwrapped = (list: unknown, key: string) =>
  Array.isArray(list) ? list.map((entry) => fieldsOf(entry)[key] ?? entry) : list;

function messageOf(entry: Fields, role: string): Fields {
  const { contents, tool_calls, function_call_name, function_call_arguments_json, ...message } = fieldsOf(
    entry.message,
  );
  const parts = unwrapped(contents, 'message_content');
  const calls = unwrapped(tool_calls, 'tool_call');
  return {
    role,
    ...message,
    // A `tool_use` part only keeps the place of a call that `tool_calls` has.
    parts: Array.isArray(parts) && calls ? parts.filter((part) => fieldsOf(part).type !== 'tool_use') : parts,
    tool_calls: calls,
    function_call: function_call_name
      ? { name: function_call_name, arguments: function_call_arguments_json }
      : null,
    // Anthropic's results come in the user's messages.
    ...(message.tool_call_id !== undefined && !calls && { role: 'tool' }),
  };
}

const saysAnything = ({ content, parts, tool_calls, function_call }: Fields) =>
  content !== undefined || Boolean(parts ?? tool_calls ?? function_call);

function modelCall(span: Signal): Pick<AgentSpan, 'inputs' | 'outputs' | 'tools'> {
  const { attributes } = span;
  const input = listUnder(span, 'llm.input_messages').map((entry) => messageOf(entry, 'user'));
  const output = listUnder(span, 'llm.output_messages').map((entry) => messageOf(entry, 'assistant'));
  const isWhole = !output.some(({ content }) => isMasked(content)) && output.some(saysAnything);
  return {
    inputs: input.length > 0 ? [input] : inputOf(attributes.get('input.value')).inputs,
    outputs: isWhole ? [output] : outputOf(attributes.get('output.value')),
    tools: listUnder(span, 'llm.tools').map(({ tool }) => fieldsOf(tool).json_schema),
  };
}

/** Returns nothing for a span that doesn't follow OpenInference. */
export function readOpenInferenceSpan(span: Signal): AgentSpan | undefined {
  const { attributes } = span;
  const kind = attributes.get('openinference.span.kind');
  if (typeof kind !== 'string') return undefined;
  const empty = { ...span, isModelCall: false, inputs: [], outputs: [] };
  if (kind.toUpperCase() === 'LLM') {
    const call = modelCall(span);
    // Some processors add the span kind to spans that follow another convention.
    const told = call.outputs.length > 0 ? call : (readGenAiSpan(span) ?? call);
    return { ...empty, ...told, isModelCall: true, recordsContent: true };
  }
  if (kind.toUpperCase() !== 'TOOL' && !attributes.has('tool.name')) {
    return { ...(readGenAiSpan(span) ?? empty), history: historyIn(attributes.get('output.value')) };
  }
  // The Agents SDK's hand-offs get a tool's span, with no tool. The model's output has the call.
  if (!attributes.has('tool.name') && /^handoff( to |$)/.test(span.name)) return empty;
  const other = executionOf(span);
  const input =
    attributes.get('input.value') ?? attributes.get('tool_call.function.arguments') ?? other?.args;
  const call = decoded(input);
  const execution = {
    tool: attributes.get('tool.name') ?? other?.tool ?? span.name,
    // LangChain may hand a tool the whole call.
    args:
      isRecord(call) && call.type === 'tool_call'
        ? call.args
        : isMasked(input) || input === ''
          ? undefined
          : call,
    id: attributes.get('tool.id') ?? attributes.get('tool_call.id') ?? other?.id,
    result: decoded(attributes.get('output.value')),
  };
  return { ...empty, execution };
}
