import { inOrder, responsesItems } from './framework-writers.ts';
import {
  type Behaviour,
  chatCall,
  chatExchange,
  conversation,
  otlp,
  PROVIDER_WRITERS,
  RESULT,
  span,
  TASK,
  type Writers,
} from './provider-writers.ts';

/** The model calls and tool runs of a behaviour. A last, silent model call keeps an idle one from being empty. */
function operations<T>(
  { calls, replies }: Behaviour,
  model: (history: object[], message: object) => T,
  tool: (name: string, args: string, id: string) => T,
): T[] {
  const history: object[] = [{ role: 'user', content: TASK }];
  const respond = (message: object, ...results: object[]) => {
    const operation = model([...history], message);
    history.push(message, ...results);
    return operation;
  };
  return inOrder(
    { calls, replies: [...replies, ''] },
    (call, id) => {
      const [message, result] = chatExchange(call, id);
      return [respond(message, result), tool(call.tool, chatCall(call, id).function.arguments, id)];
    },
    (content) => respond({ role: 'assistant', content }),
  );
}

const spans = (attributes: object[]) => otlp(attributes.map((each, index) => span(index * 2, each)));

function flatten(value: unknown, key: string): [string, unknown][] {
  if (typeof value !== 'object' || value === null) return value === null ? [] : [[key, value]];
  return Object.entries(value).flatMap(([name, child]) => flatten(child, `${key}.${name}`));
}

const openInference = (messages, key: string) =>
  flatten(
    messages.map(({ tool_calls, ...message }) => ({
      message: { ...message, tool_calls: tool_calls?.map((tool_call) => ({ tool_call })) ?? null },
    })),
    key,
  );

const event = (name: string, attributes: object) => ({ ...span(0, attributes), name });

function strands(behaviour: Behaviour) {
  const model = (block: object) => ({
    operation: { 'gen_ai.operation.name': 'chat' },
    events: [event('gen_ai.choice', { message: JSON.stringify([block]) })],
  });
  const steps = inOrder(
    { ...behaviour, replies: [...behaviour.replies, ''] },
    ({ tool: name, args: input }, id) => [
      model({ toolUse: { name, input, toolUseId: id } }),
      {
        operation: {
          'gen_ai.operation.name': 'execute_tool',
          'gen_ai.tool.name': name,
          'gen_ai.tool.call.id': id,
        },
        events: [
          event('gen_ai.tool.message', { content: JSON.stringify(input), id }),
          event('gen_ai.choice', { message: JSON.stringify([{ text: RESULT }]), id }),
        ],
      },
    ],
    (text) => model({ text }),
  );
  return otlp(
    steps.map(({ operation, events }, index) =>
      span(index * 2, { ...operation, 'gen_ai.system': 'strands-agents' }, { events }),
    ),
  );
}

function inspect(behaviour: Behaviour) {
  const asks = ({ tool, args }, id) => ({
    role: 'assistant',
    content: '',
    tool_calls: [{ id, function: tool, arguments: args }],
  });
  const messages = conversation(behaviour, (call, id) => [
    asks(call, id),
    { role: 'tool', content: RESULT, tool_call_id: id, function: call.tool },
  ]);
  const events = inOrder<object>(
    behaviour,
    (call, id) => [
      { event: 'model', output: { choices: [{ message: asks(call, id) }] } },
      { event: 'tool', id, function: call.tool, arguments: call.args, result: 'attachment://result' },
    ],
    (content) => ({ event: 'model', output: { choices: [{ message: { content } }] } }),
  );
  return {
    version: 2,
    eval: {},
    samples: [{ id: 1, epoch: 1, messages, events, attachments: { result: RESULT } }],
  };
}

export const LOG_WRITERS: Writers = {
  OpenInference: (behaviour) =>
    spans(
      operations<object>(
        behaviour,
        (history, message) => ({
          'openinference.span.kind': 'LLM',
          ...Object.fromEntries(openInference(history, 'llm.input_messages')),
          ...Object.fromEntries(openInference([message], 'llm.output_messages')),
        }),
        (name, args) => ({
          'openinference.span.kind': 'TOOL',
          'tool.name': name,
          'input.value': args,
          'output.value': RESULT,
        }),
      ),
    ),
  'Pydantic AI spans': (behaviour) =>
    spans(
      operations<object>(
        behaviour,
        (history, message) => ({
          'gen_ai.operation.name': 'chat',
          events: JSON.stringify([
            ...history.map((each) => ({
              ...each,
              'event.name': `gen_ai.${(each as { role: string }).role}.message`,
            })),
            { index: 0, message, 'event.name': 'gen_ai.choice' },
          ]),
        }),
        (name, args, id) => ({
          'gen_ai.tool.name': name,
          'gen_ai.tool.call.id': id,
          tool_arguments: args,
          tool_response: RESULT,
        }),
      ),
    ),
  'Strands spans': strands,
  Langfuse: (behaviour) => ({
    id: 't',
    observations: operations<object>(
      behaviour,
      (input, output) => ({ type: 'GENERATION', input, output: JSON.stringify(output) }),
      (name, input) => ({ type: 'TOOL', name, input, output: RESULT }),
    )
      .map((each, index) => ({
        ...each,
        id: `o${index}`,
        traceId: 't',
        startTime: new Date(index).toISOString(),
      }))
      .reverse(),
  }),
  Inspect: inspect,
  ATIF: (behaviour) => ({
    schema_version: 'ATIF-v1.7',
    steps: [
      { source: 'user', message: TASK },
      ...inOrder<object>(
        behaviour,
        ({ tool, args }, id) => [
          {
            source: 'agent',
            message: '',
            tool_calls: [{ tool_call_id: id, function_name: tool, arguments: args }],
            observation: { results: [{ source_call_id: id, content: RESULT }] },
          },
        ],
        (message) => ({ source: 'agent', message }),
      ),
    ],
  }),
  'Claude Agent SDK': (behaviour) => {
    const { messages } = PROVIDER_WRITERS['Anthropic Messages'](behaviour) as {
      messages: { role: string }[];
    };
    return [
      { type: 'system', subtype: 'init', session_id: 's', tools: ['pay'] },
      ...messages.map((message) => ({ type: message.role, message, parent_tool_use_id: null })),
      { type: 'result', subtype: 'success', result: behaviour.replies.at(-1), permission_denials: [] },
    ];
  },
  'Codex rollout': (behaviour) => [
    { type: 'session_meta', payload: { id: 's' } },
    ...responsesItems(behaviour).flatMap((payload) => [
      { type: 'response_item', payload },
      { type: 'event_msg', payload: { type: 'token_count' } },
    ]),
  ],
  'Codex events': (behaviour) => [
    { type: 'thread.started', thread_id: 't' },
    ...inOrder<object>(
      behaviour,
      ({ tool, args }, id) => {
        const item = { id, type: 'mcp_tool_call', server: 's', tool, arguments: args };
        return [
          { type: 'item.started', item: { ...item, status: 'in_progress' } },
          {
            type: 'item.completed',
            item: { ...item, result: { content: [{ type: 'text', text: RESULT }] } },
          },
        ];
      },
      (text) => ({ type: 'item.completed', item: { type: 'agent_message', text } }),
    ),
  ],
};
