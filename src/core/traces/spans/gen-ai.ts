import { isRecord, parseJson } from '../../../lib/json.ts';
import { printable, TrajectoryError } from '../errors.ts';
import type { Signal } from './otlp.ts';
import { decoded } from './payloads.ts';
import type { AgentSpan, Execution } from './span.ts';
import { listUnder } from './unflatten.ts';

const EXECUTE_TOOL = 'execute_tool';
const GEN_AI_KEY = /^(gen_ai|ai)\./;
const GEN_AI_NAME = /^(gen_ai\.|(chat|invoke_agent|generate_content|text_completion)( |$))/;
const FOREIGN_CALL_KEY = /(tool_?calls?|function_call)(\.|$)|(^|\.)tool[._]name$/i;
const INDEXED_KEY = /^gen_ai\.(prompt|completion)\.\d/;
const MODEL_OPERATIONS = new Set<unknown>(['chat', 'generate_content', 'text_completion']);

/** Returns nothing for a span that is not about a model or a tool. */
export function readGenAiSpan(span: Signal): AgentSpan | undefined {
  const { attributes } = span;
  const execution = executionOf(span);
  // Any messages on a tool's span are its result.
  if (execution && (attributes.get('gen_ai.operation.name') ?? EXECUTE_TOOL) === EXECUTE_TOOL) {
    return { ...span, isModelCall: false, execution, inputs: [], outputs: [] };
  }
  const inputs = [
    attributes.get('gen_ai.input.messages'),
    oldForm(span, 'prompt'),
    indexedMessages(span, 'prompt', 'user'),
  ].filter(Boolean);
  const outputs = [
    attributes.get('gen_ai.output.messages'),
    oldForm(span, 'completion'),
    indexedMessages(span, 'completion', 'assistant'),
    vercelOutput(attributes),
  ].filter(Boolean);
  const history = attributes.get('pydantic_ai.all_messages');
  if (outputs.length === 0 && !execution) refuseForeignCalls(span);
  const isGenAi = GEN_AI_NAME.test(span.name) || [...attributes.keys()].some((key) => GEN_AI_KEY.test(key));
  if (!isGenAi && !history) return undefined;
  return {
    ...span,
    isModelCall: isModelCall(span),
    execution,
    inputs,
    outputs,
    history,
    finishReasons: attributes.get('gen_ai.response.finish_reasons'),
    tools: attributes.get('gen_ai.tool.definitions') ?? attributes.get('ai.prompt.tools'),
  };
}

export function isModelCall({ name, attributes }: Signal): boolean {
  const operation = attributes.get('gen_ai.operation.name');
  if (operation !== undefined) return MODEL_OPERATIONS.has(operation);
  return attributes.has('gen_ai.request.model') && !/embed/i.test(name);
}

/** Each field has its name in the conventions, in the Vercel AI SDK and in Pydantic AI. */
export function executionOf({ name, attributes }: Signal): Execution | undefined {
  const first = (...keys: string[]) => keys.map((key) => attributes.get(key)).find((value) => value != null);
  const named = name === EXECUTE_TOOL || name.startsWith(`${EXECUTE_TOOL} `);
  const tool = first('gen_ai.tool.name', 'ai.toolCall.name');
  const args = first('gen_ai.tool.call.arguments', 'ai.toolCall.args', 'ai.toolCall.input', 'tool_arguments');
  if (!named && !tool && !args && attributes.get('gen_ai.operation.name') !== EXECUTE_TOOL) return undefined;
  return {
    tool: tool ?? (named ? name.slice(EXECUTE_TOOL.length + 1) : ''),
    // An empty attribute was blanked, not sent by a model.
    args: args === '' ? undefined : args,
    id: first('gen_ai.tool.call.id', 'ai.toolCall.id'),
    result: decoded(first('gen_ai.tool.call.result', 'ai.toolCall.result', 'tool_response')),
  };
}

/** `gen_ai.prompt` and `gen_ai.completion` hold Chat messages as JSON, or plain text. */
function oldForm({ attributes }: Signal, side: 'prompt' | 'completion'): unknown {
  const value = attributes.get(`gen_ai.${side}`);
  if (typeof value !== 'string' || /^\s*(\[\s*)?\{/.test(value)) return value;
  return side === 'completion' && [{ role: 'assistant', content: value }];
}

/** Reads keys such as `gen_ai.completion.0.tool_calls.1.name`. */
function indexedMessages(span: Signal, side: string, role: string): unknown {
  const messages = listUnder(span, `gen_ai.${side}`);
  return messages.length > 0 && messages.map((message) => ({ role, ...message }));
}

/** The Vercel AI SDK's spans follow the conventions but for their content. */
function vercelOutput(attributes: Map<string, unknown>): unknown {
  const text = attributes.get('ai.response.text') ?? attributes.get('ai.response.object');
  const calls = attributes.get('ai.response.toolCalls');
  if (text === undefined && !calls) return undefined;
  const parsed = typeof calls === 'string' ? parseJson(calls) : (calls ?? []);
  if (!Array.isArray(parsed) || !parsed.every(isRecord)) return calls;
  return [{ role: 'assistant', content: text, toolInvocations: parsed }];
}

function refuseForeignCalls({ attributes, path }: Signal): void {
  for (const [key, value] of attributes) {
    if (typeof value !== 'string' && !isRecord(value) && !Array.isArray(value)) continue;
    const isToolSpan = key.endsWith('.span.kind') && (value === 'tool' || value === 'TOOL');
    if (isToolSpan || (FOREIGN_CALL_KEY.test(key) && !key.includes('.request.') && !INDEXED_KEY.test(key))) {
      throw new TrajectoryError(
        `${path} records a tool call in "${printable(key)}", outside the GenAI conventions.`,
      );
    }
  }
}
