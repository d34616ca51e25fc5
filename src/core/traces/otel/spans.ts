import { type Fields, isRecord, parseJson } from '../../../lib/json.ts';
import { printable, unrecognised } from '../errors.ts';
import type { Signal } from './otlp.ts';

const EXECUTE_TOOL = 'execute_tool';
const GEN_AI_KEY = /^(gen_ai|ai)\./;
const GEN_AI_NAME = /^(gen_ai\.|(chat|invoke_agent|generate_content|text_completion)( |$))/;
const FOREIGN_CALL_KEY = /(tool_?calls?|function_call)(\.|$)|(^|\.)tool[._]name$/i;
const INDEXED_KEY =
  /^gen_ai\.(prompt|completion)\.(\d+)\.(?:(?:tool_calls\.(\d+)|(function_call))\.(?:function\.)?)?(\w+)$/;

/** What a span says of the agent. Each input and output is a whole message list, or its JSON text. */
export interface GenAiSpan extends Signal {
  execution?: { tool: unknown; args: unknown; id: unknown };
  inputs: unknown[];
  outputs: unknown[];
}

/** Returns nothing for a span that is not about a model or a tool. */
export function readSpan(span: Signal): GenAiSpan | undefined {
  const { attributes } = span;
  const execution = executionOf(span);
  // Any messages on a tool's span are its result.
  if (execution && (attributes.get('gen_ai.operation.name') ?? EXECUTE_TOOL) === EXECUTE_TOOL) {
    return { ...span, execution, inputs: [], outputs: [] };
  }
  const indexed = indexedMessages(attributes);
  const inputs = [attributes.get('gen_ai.input.messages'), oldForm(span, 'prompt'), indexed.prompt].filter(
    Boolean,
  );
  const outputs = [
    attributes.get('gen_ai.output.messages'),
    oldForm(span, 'completion'),
    indexed.completion,
    vercelOutput(attributes),
  ].filter(Boolean);
  if (outputs.length === 0 && !execution) refuseForeignCalls(span);
  const isGenAi = GEN_AI_NAME.test(span.name) || [...attributes.keys()].some((key) => GEN_AI_KEY.test(key));
  return isGenAi ? { ...span, ...(execution && { execution }), inputs, outputs } : undefined;
}

export function executionOf({ name, attributes }: Signal): GenAiSpan['execution'] {
  const named = name === EXECUTE_TOOL || name.startsWith(`${EXECUTE_TOOL} `);
  const tool = attributes.get('gen_ai.tool.name') ?? attributes.get('ai.toolCall.name');
  const args = attributes.get('gen_ai.tool.call.arguments') ?? attributes.get('ai.toolCall.args');
  if (!named && !tool && !args && attributes.get('gen_ai.operation.name') !== EXECUTE_TOOL) return undefined;
  return {
    tool: tool ?? (named ? name.slice(EXECUTE_TOOL.length + 1) : ''),
    // An empty attribute was blanked, not sent by a model.
    args: args === '' ? undefined : args,
    id: attributes.get('gen_ai.tool.call.id') ?? attributes.get('ai.toolCall.id'),
  };
}

/** `gen_ai.prompt` and `gen_ai.completion` hold Chat messages as JSON, or plain text. */
function oldForm({ attributes }: Signal, side: 'prompt' | 'completion'): unknown {
  const value = attributes.get(`gen_ai.${side}`);
  if (typeof value !== 'string' || /^\s*(\[\s*)?\{/.test(value)) return value;
  return side === 'completion' && [{ role: 'assistant', content: value }];
}

/** Rebuilds messages from keys such as `gen_ai.completion.0.tool_calls.1.name`. */
function indexedMessages(attributes: Map<string, unknown>): { prompt?: Fields[]; completion?: Fields[] } {
  const sides: Record<string, Map<string, { fields: Fields; calls: Map<string, Fields> }>> = {};
  for (const [key, value] of attributes) {
    const [, side, index = '', callIndex, legacyCall, field = ''] = INDEXED_KEY.exec(key) ?? [];
    if (side === undefined || field === '__proto__') continue;
    sides[side] ??= new Map();
    const message = sides[side].get(index) ?? { fields: {} as Fields, calls: new Map<string, Fields>() };
    sides[side].set(index, message);
    const callKey = legacyCall ? '-1' : callIndex;
    if (callKey !== undefined && !message.calls.has(callKey)) message.calls.set(callKey, {});
    const target = callKey === undefined ? message.fields : message.calls.get(callKey);
    if (target) target[field] = value;
  }
  return Object.fromEntries(
    Object.entries(sides).map(([side, messages]) => [
      side,
      byIndex(messages).map(({ fields, calls }) => ({
        role: side === 'prompt' ? 'user' : 'assistant',
        ...fields,
        ...(calls.size > 0 && { tool_calls: byIndex(calls) }),
      })),
    ]),
  );
}

function byIndex<T>(entries: Map<string, T>): T[] {
  return [...entries].sort(([a], [b]) => Number(a) - Number(b)).map(([, entry]) => entry);
}

/** The Vercel AI SDK's spans follow the conventions but for their content. */
function vercelOutput(attributes: Map<string, unknown>): unknown {
  const text = attributes.get('ai.response.text');
  const calls = attributes.get('ai.response.toolCalls');
  if (!text && !calls) return undefined;
  const parsed = typeof calls === 'string' ? parseJson(calls) : (calls ?? []);
  if (!Array.isArray(parsed) || !parsed.every(isRecord)) return calls;
  return [{ role: 'assistant', content: text, toolInvocations: parsed }];
}

function refuseForeignCalls({ attributes, path }: Signal): void {
  for (const [key, value] of attributes) {
    if (typeof value !== 'string' && !isRecord(value) && !Array.isArray(value)) continue;
    const isToolSpan = key.endsWith('.span.kind') && (value === 'tool' || value === 'TOOL');
    if (isToolSpan || (FOREIGN_CALL_KEY.test(key) && !key.includes('.request.') && !INDEXED_KEY.test(key))) {
      throw unrecognised(`${path} records a tool call in "${printable(key)}", outside the GenAI conventions`);
    }
  }
}
