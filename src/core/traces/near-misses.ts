import { type Fields, isRecord } from '../../lib/json.ts';

const NATIVE = 'its calls and replies as {"calls": [{"tool", "args"}], "replies"}';
const has = (value: unknown, key: string) => isRecord(value) && value[key] !== undefined;

/** Things that people save and that are not read: how to tell one, its name, and what to send instead. */
const NEAR_MISSES: [(value: Fields) => unknown, string, string][] = [
  [
    (v) => v.lastMessage ?? (v.stop_reason && v.message),
    'the last response of a Strands agent',
    'agent.messages',
  ],
  [(v) => has(v.data, 'messages'), 'a Strands snapshot', 'its data.messages'],
  [(v) => v.type === 'result' && v.session_id, 'the last message of a Claude Agent SDK run', 'every message'],
  [(v) => v.baseStream ?? v._steps, 'an AI SDK stream that was not awaited', 'await result.steps'],
  [(v) => v.finalOutput ?? v.final_output, 'the last output of an OpenAI Agents SDK run', 'result.history'],
  [(v) => v.intermediateSteps ?? v.intermediate_steps, "a LangChain AgentExecutor's output", NATIVE],
  [
    (v) => v.choices ?? Array.isArray(v.output),
    "a model's responses, without the tool results between them",
    'the whole list of messages or items',
  ],
  [
    (v) => Object.values(v).some((node) => has(node, 'messages')),
    "LangGraph's updates, or another wrapper round messages",
    'the final list of messages',
  ],
  [(v) => v.run_type, 'a LangSmith run', "the root run's outputs.messages"],
  [
    (v) => v.invocationId ?? v.invocation_id ?? (v.events && (v.appName ?? v.app_name)),
    'Google ADK events',
    'a list of the content of each event',
  ],
  [
    (v) => v.object === 'interaction' || v.type === 'user_input' || v.type === 'model_output',
    "Gemini's Interactions API",
    NATIVE,
  ],
  [
    (v) => v.conversations ?? (v.from && v.value),
    'a ShareGPT conversation',
    'its turns as {"role", "content"}',
  ],
  [
    (v) => v.attributes && (v.spanId ?? v.span_id ?? v.traceId ?? v.context ?? v._spanContext),
    'spans that are not in OTLP/JSON',
    'what an OTLP JSON exporter writes',
  ],
  [
    (v) => typeof v.type === 'string' && /^(message_start$|response\.|start(-step)?$)/.test(v.type),
    'the events of a stream',
    'the finished messages',
  ],
];

export function nearMiss(input: unknown): { name: string; send: string } | undefined {
  const value: unknown = Array.isArray(input) ? input[0] : input;
  const [, name, send] = (isRecord(value) && NEAR_MISSES.find(([matches]) => matches(value))) || [];
  return name && send ? { name, send } : undefined;
}
