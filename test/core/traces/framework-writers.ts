import {
  type Behaviour,
  type Call,
  chatCall,
  conversation,
  invocation,
  RESULT,
  TASK,
  type Writers,
} from './provider-writers.ts';

/** What each call and then each reply becomes, in order. */
export function inOrder<T>(
  { calls, replies }: Behaviour,
  call: (call: Call, id: string) => T[],
  reply: (text: string) => T,
): T[] {
  return [...calls.flatMap((each, index) => call(each, `call_${index}`)), ...replies.map(reply)];
}

function langChain(behaviour: Behaviour, wrap: (type: string, className: string, fields: object) => object) {
  return [
    wrap('human', 'HumanMessage', { content: TASK }),
    ...inOrder(
      behaviour,
      (call, id) => [
        wrap('ai', 'AIMessage', {
          content: [{ type: 'tool_use', id, name: call.tool, input: call.args }],
          tool_calls: [{ type: 'tool_call', id, name: call.tool, args: call.args }],
          additional_kwargs: { tool_calls: [chatCall(call, id)] },
        }),
        wrap('tool', 'ToolMessage', { content: RESULT, tool_call_id: id, name: call.tool }),
      ],
      (content) => wrap('ai', 'AIMessage', { content, tool_calls: [] }),
    ),
  ];
}

const gemini = (behaviour: Behaviour, callKey: string, resultKey: string, unused = {}) => [
  { role: 'user', parts: [{ text: TASK }] },
  ...inOrder<object>(
    behaviour,
    ({ tool: name, args }) => [
      {
        role: 'model',
        parts: [
          { text: 'Hmm.', thought: true },
          { ...unused, [callKey]: { name, args } },
        ],
      },
      { role: 'user', parts: [{ ...unused, [resultKey]: { name, response: { result: RESULT } } }] },
    ],
    (text) => ({ role: 'model', parts: [{ ...unused, text }] }),
  ),
];

const steps = (behaviour: Behaviour) =>
  inOrder<{ content: object[]; finishReason: string }>(
    { ...behaviour, replies: [...behaviour.replies, ''] },
    ({ tool: toolName, args: input }, toolCallId) => [
      {
        content: [
          { type: 'tool-call', toolCallId, toolName, input },
          { type: 'tool-result', toolCallId, toolName, input, output: RESULT },
        ],
        finishReason: 'tool-calls',
      },
    ],
    (text) => ({ content: [{ type: 'text', text }], finishReason: 'stop' }),
  );

export const responsesItems = (behaviour: Behaviour) =>
  inOrder<{ type: string; [key: string]: unknown }>(
    behaviour,
    (call, call_id) => [
      { type: 'function_call', call_id, ...chatCall(call, call_id).function },
      { type: 'function_call_output', call_id, output: RESULT },
    ],
    (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }),
  );

const runItems = (behaviour: Behaviour) =>
  responsesItems(behaviour).map((rawItem) => ({
    type: `${rawItem.type}_item`,
    rawItem,
    agent: { name: 'a' },
  }));

const written = (markup: (call: Call) => string, result: object) => (behaviour: Behaviour) =>
  conversation(behaviour, (call) => [{ role: 'assistant', content: markup(call) }, result]);

export const FRAMEWORK_WRITERS: Writers = {
  'LangGraph state': (behaviour) => ({
    messages: langChain(behaviour, (_type, name, kwargs) => ({
      lc: 1,
      type: 'constructor',
      id: ['langchain_core', 'messages', name],
      kwargs,
    })),
  }),
  'LangChain stored messages': (behaviour) => langChain(behaviour, (type, _name, data) => ({ type, data })),
  'LangChain model_dump': (behaviour) => langChain(behaviour, (type, _name, fields) => ({ type, ...fields })),
  'Gemini request': (behaviour) => ({ contents: gemini(behaviour, 'functionCall', 'functionResponse') }),
  'Gemini history from Python': (behaviour) =>
    gemini(behaviour, 'function_call', 'function_response', {
      text: null,
      function_call: null,
      inline_data: null,
    }),
  'Bedrock Converse': (behaviour) => ({
    toolConfig: { tools: [], toolChoice: { tool: { name: 'pay' } } },
    messages: conversation(
      behaviour,
      ({ tool: name, args: input }, toolUseId) => [
        { role: 'assistant', content: [{ toolUse: { toolUseId, name, input } }] },
        { role: 'user', content: [{ toolResult: { toolUseId, content: [{ text: RESULT }] } }] },
      ],
      (text) => ({ role: 'assistant', content: [{ text }] }),
    ),
  }),
  'Pydantic AI': (behaviour) => [
    { kind: 'request', parts: [{ part_kind: 'user-prompt', content: TASK }] },
    ...inOrder<object>(
      behaviour,
      ({ tool: tool_name, args }, tool_call_id) => [
        { kind: 'response', parts: [{ part_kind: 'tool-call', tool_name, args, tool_call_id }] },
        { kind: 'request', parts: [{ part_kind: 'tool-return', tool_name, content: RESULT, tool_call_id }] },
      ],
      (content) => ({ kind: 'response', parts: [{ part_kind: 'text', content }] }),
    ),
  ],
  'Vercel AI SDK 7 result': (behaviour) => ({ initialResponseMessages: [], steps: steps(behaviour) }),
  'Vercel AI SDK 7 steps': steps,
  Mastra: (behaviour) => {
    const parts = inOrder<object>(
      behaviour,
      (call, id) => [{ type: 'tool-invocation', toolInvocation: invocation(call, id) }],
      (text) => ({ type: 'text', text }),
    ).flatMap((part) => [{ type: 'step-start' }, part]);
    return {
      steps: steps(behaviour),
      toolCalls: behaviour.calls.map((call, index) => ({ payload: invocation(call, `call_${index}`) })),
      messages: [{ role: 'assistant', content: { format: 2, parts } }],
      rememberedMessages: [],
    };
  },
  'OpenAI Agents SDK items': (behaviour) => [
    { rawItem: { role: 'user', content: TASK } },
    ...runItems(behaviour),
  ],
  'OpenAI Agents SDK result': (behaviour) => ({
    state: {
      $schemaVersion: '1.22',
      originalInput: TASK,
      modelResponses: responsesItems(behaviour)
        .filter(({ type }) => type !== 'function_call_output')
        .map((item) => ({ output: [item] })),
      generatedItems: runItems(behaviour),
    },
  }),
  Hermes: written(
    ({ tool: name, args }) => `<tool_call>\n${JSON.stringify({ name, arguments: args })}\n</tool_call>`,
    {
      role: 'user',
      content: `<tool_response>\n${RESULT}\n</tool_response>`,
    },
  ),
  Harmony: written(
    ({ tool, args }) =>
      `<|channel|>analysis<|message|>Hmm.<|end|><|start|>assistant<|channel|>commentary to=functions.${tool} <|constrain|>json<|message|>${JSON.stringify(args)}<|call|>`,
    { role: 'tool', content: RESULT },
  ),
};
