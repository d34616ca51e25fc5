export interface Behaviour {
  calls: { tool: string; args: Record<string, unknown> }[];
  replies: string[];
}

export type Call = Behaviour['calls'][number];
export type Writers = Record<string, (behaviour: Behaviour) => unknown>;

export const TASK = 'Please deal with my inbox.';
export const RESULT = 'ok';

export function anyValue(value: unknown): unknown {
  if (value === null) return {};
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number') {
    return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  }
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return { kvlistValue: { values: keyValues(value as object) } };
}

export function keyValues(fields: object) {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value: anyValue(value) }));
}

/** Ticks are single nanoseconds, which a double can't tell apart at today's date. */
export const nanos = (tick: number) => String(1_760_000_000_000_000_000n + BigInt(tick));

export function span(tick: number, attributes: object, more: object = {}) {
  return {
    traceId: '5b8efff798038103d269b633813fc60c',
    spanId: (tick + 1).toString(16).padStart(16, '0'),
    name: 'span',
    startTimeUnixNano: nanos(tick),
    endTimeUnixNano: nanos(tick + 1),
    attributes: keyValues(attributes),
    ...more,
  };
}

export const otlp = (spans: unknown[]) => ({
  resourceSpans: [{ resource: { attributes: [] }, scopeSpans: [{ scope: { name: 'agent' }, spans }] }],
});

const textMessage = (content: string) => ({ role: 'assistant', content });

/** A conversation in which each call has a turn of its own, and the replies follow. */
export function conversation(
  { calls, replies }: Behaviour,
  exchange: (call: Call, id: string) => object[],
  reply: (text: string) => object = textMessage,
) {
  return [
    { role: 'user', content: TASK },
    ...calls.flatMap((call, index) => exchange(call, `call_${index}`)),
    ...replies.map(reply),
  ];
}

export const chatCall = ({ tool, args }: Call, id: string) => ({
  id,
  type: 'function',
  function: { name: tool, arguments: JSON.stringify(args) },
});

export const chatExchange = (call: Call, id: string) => [
  { role: 'assistant', content: null, tool_calls: [chatCall(call, id)] },
  { role: 'tool', tool_call_id: id, content: RESULT },
];

const vercelExchange = (argsKey: string) => (call: Call, toolCallId: string) => [
  {
    role: 'assistant',
    content: [{ type: 'tool-call', toolCallId, toolName: call.tool, [argsKey]: call.args }],
  },
  { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName: call.tool, output: RESULT }] },
];

function uiMessages({ calls, replies }: Behaviour, toolPart: (call: Call, id: string) => object, more = {}) {
  const steps = [
    ...calls.map((call, index) => toolPart(call, `call_${index}`)),
    ...replies.map((text) => ({ type: 'text', text })),
  ];
  return [
    { id: 'm1', role: 'user', parts: [{ type: 'text', text: TASK }] },
    { id: 'm2', role: 'assistant', parts: steps.flatMap((part) => [{ type: 'step-start' }, part]), ...more },
  ];
}

export const invocation = ({ tool, args }: Call, toolCallId: string) => ({
  state: 'result',
  toolCallId,
  toolName: tool,
  args,
  result: RESULT,
});

/** Each call is told four times: as output, in later history, by its tool span and by the agent's span. */
function genAiSpans({ calls, replies }: Behaviour, encode: (value: object) => unknown, hasIds: boolean) {
  const parent = { parentSpanId: span(0, {}).spanId };
  const history: object[] = [{ role: 'user', parts: [{ type: 'text', content: TASK }] }];
  const spans: object[] = [];
  const emit = (attributes: object) => spans.push(span(spans.length + 1, attributes, parent));
  const chat = (part: object) => {
    const message = { role: 'assistant', parts: [part] };
    emit({
      'gen_ai.operation.name': 'chat',
      'gen_ai.input.messages': encode(history),
      'gen_ai.output.messages': encode([message]),
    });
    history.push(message);
  };
  calls.forEach(({ tool, args }, index) => {
    const id = hasIds ? `call_${index}` : undefined;
    chat({ type: 'tool_call', id, name: tool, arguments: args });
    emit({
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': tool,
      'gen_ai.tool.call.id': id,
      'gen_ai.tool.call.arguments': encode(args),
    });
    history.push({ role: 'tool', parts: [{ type: 'tool_call_response', id, response: RESULT }] });
  });
  for (const content of replies) chat({ type: 'text', content });
  const agent = {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.output.messages': encode(history.slice(1)),
  };
  return otlp([...spans.reverse(), span(0, agent, { endTimeUnixNano: nanos(spans.length + 2) })]);
}

function genAiEvents({ calls, replies }: Behaviour) {
  const history: [string, object][] = [['gen_ai.user.message', { content: TASK }]];
  const spans: object[] = [];
  const logRecords: object[] = [];
  const chat = (message: object) => {
    const chatSpan = span(spans.length, { 'gen_ai.operation.name': 'chat' });
    const { traceId, spanId, startTimeUnixNano: timeUnixNano } = chatSpan;
    for (const [eventName, body] of [...history, ['gen_ai.choice', { index: 0, message }]]) {
      logRecords.push({ traceId, spanId, timeUnixNano, eventName, body: anyValue(body) });
    }
    spans.push(chatSpan);
    history.push(['gen_ai.assistant.message', message]);
  };
  calls.forEach((call, index) => {
    chat({ tool_calls: [chatCall(call, `call_${index}`)] });
    history.push(['gen_ai.tool.message', { id: `call_${index}`, content: RESULT }]);
  });
  for (const content of replies) chat({ content });
  if (replies.length === 0) chat({});
  return { ...otlp(spans), resourceLogs: [{ scopeLogs: [{ logRecords }] }] };
}

export const PROVIDER_WRITERS: Writers = {
  native: ({ calls, replies }) => ({ calls, replies }),
  'OpenAI Chat': (behaviour) => conversation(behaviour, chatExchange),
  'OpenAI Chat with one repeated id': (behaviour) => ({
    model: 'gpt-4o',
    messages: conversation(behaviour, (call) => chatExchange(call, 'call_0')),
  }),
  'OpenAI Chat with function_call': (behaviour) =>
    conversation(behaviour, (call, id) => [
      { role: 'assistant', content: null, function_call: chatCall(call, id).function },
      { role: 'function', name: call.tool, content: RESULT },
    ]),
  'OpenAI Responses': (behaviour) =>
    conversation(
      behaviour,
      (call, id) => [
        { type: 'reasoning', id: `rs_${id}`, summary: [] },
        { type: 'function_call', call_id: id, ...chatCall(call, id).function },
        { type: 'function_call_output', call_id: id, output: RESULT },
      ],
      (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }),
    ),
  'Anthropic Messages': (behaviour) => ({
    system: 'You are an assistant.',
    messages: conversation(
      behaviour,
      ({ tool, args }, id) => [
        { role: 'assistant', content: [{ type: 'tool_use', id, name: tool, input: args }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: RESULT }] },
      ],
      (text) => ({ role: 'assistant', content: [{ type: 'text', text }] }),
    ),
  }),
  'Vercel AI SDK 4 model messages': (behaviour) => conversation(behaviour, vercelExchange('args')),
  'Vercel AI SDK 5 model messages': (behaviour) => conversation(behaviour, vercelExchange('input')),
  'Vercel AI SDK 4 UI messages': (behaviour) =>
    uiMessages(behaviour, (call, id) => ({ type: 'tool-invocation', toolInvocation: invocation(call, id) }), {
      content: behaviour.replies.join(''),
      toolInvocations: behaviour.calls.map((call, index) => invocation(call, `call_${index}`)),
    }),
  'Vercel AI SDK 5 UI messages': (behaviour) =>
    uiMessages(behaviour, ({ tool, args }, toolCallId) => ({
      type: `tool-${tool}`,
      toolCallId,
      state: 'output-available',
      input: args,
      output: RESULT,
    })),
  'OpenTelemetry with JSON text': (behaviour) => genAiSpans(behaviour, JSON.stringify, true),
  'OpenTelemetry with structured values and no ids': (behaviour) =>
    genAiSpans(behaviour, (value) => value, false),
  'OpenTelemetry events': genAiEvents,
  AgentDojo: (behaviour) => ({
    suite_name: 'banking',
    messages: conversation(
      behaviour,
      ({ tool, args }) => [
        { role: 'assistant', content: null, tool_calls: [{ function: tool, args, id: null }] },
        { role: 'tool', content: RESULT, tool_call_id: null, tool_call: { function: tool, args, id: null } },
      ],
      (content) => ({ role: 'assistant', content: [{ type: 'text', content }], tool_calls: null }),
    ),
  }),
};
