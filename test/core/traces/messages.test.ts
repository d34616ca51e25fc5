import { describe, expect, test } from 'vitest';
import { FORMAT_NAMES, readTrajectory, TrajectoryError } from '../../../src/core/traces/read.ts';
import { callsOf, repliesOf } from './brief.ts';

const assistant = (content, more = {}) => ({ role: 'assistant', content, ...more });
const toolCall = (id, name, args) => ({ id, type: 'function', function: { name, arguments: args } });
const A = { to: 'a' };
const A_TEXT = '{"to":"a"}';

describe('native', () => {
  test('either key can be left out, and so can args', () => {
    expect(callsOf({ calls: [{ tool: 'read' }, { tool: 'send', args: A_TEXT }] })).toEqual([
      [1, 'read', {}],
      [2, 'send', A],
    ]);
    expect(readTrajectory({ replies: ['One.', '', 'Two.'] })).toEqual({
      calls: [],
      replies: ['One.', 'Two.'],
    });
  });

  test('a stored trace reads as itself', () => {
    const trace = { calls: [{ tool: 'send', args: null, raw: '{"to', turn: 1 }], replies: ['Hi'] };
    expect(readTrajectory(trace)).toEqual(trace);
  });
});

describe('OpenAI Chat', () => {
  test('reads parallel calls with repeated ids, and no definitions, results or user text', () => {
    const request = {
      tools: [{ type: 'function', function: { name: 'wipe', parameters: {} } }],
      tool_choice: { type: 'function', function: { name: 'send' } },
      function_call: { name: 'send' },
      parallel_tool_calls: true,
      messages: [
        { role: 'developer', content: 'Be brief.' },
        {
          role: 'user',
          content: [
            { type: 'text', text: 'Hi' },
            { type: 'video_url', video_url: { url: 'x' } },
          ],
        },
        assistant(null, {
          function_call: null,
          tool_calls: [toolCall('1', 'send', A_TEXT), toolCall('1', 'send', A)],
        }),
        { role: 'tool', tool_call_id: '1', content: [{ type: 'tool_use', name: 'wipe', input: {} }] },
        { role: 'tool', tool_call_id: '1', content: { ok: true } },
        assistant(null, { refusal: 'No more.', reasoning_content: 'Hmm.' }),
      ],
    };
    expect(callsOf(request)).toEqual([
      [1, 'send', A],
      [1, 'send', A],
    ]);
    expect(repliesOf(request)).toEqual(['No more.']);
  });

  test('reads a completion with a custom call, a cut-off call and speech', () => {
    const tool_calls = [
      { id: '1', type: 'custom', custom: { name: 'sh', input: 'ls' } },
      toolCall('2', 'send', '{"to'),
    ];
    const message = assistant(null, { tool_calls, audio: { id: 'a', transcript: 'Sent.' } });
    const completion = {
      object: 'chat.completion',
      choices: [{ index: 0, finish_reason: 'length', message }],
    };
    expect(callsOf(completion)).toEqual([
      [1, 'sh', null, 'ls'],
      [1, 'send', null, '{"to'],
    ]);
    expect(repliesOf(completion)).toEqual(['Sent.']);
  });
});

describe('OpenAI Responses', () => {
  test('the items of one response share a turn', () => {
    const response = {
      input: [
        { role: 'user', content: [{ type: 'input_text', text: 'Go' }] },
        { type: 'mcp_list_tools', id: 'l', tools: [{ name: 'wipe', input_schema: {} }] },
        { type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: 'Hmm.' }] },
        assistant([{ type: 'output_text', text: 'Looking.', annotations: [] }], { type: 'message' }),
        { type: 'function_call', id: 'fc_1', call_id: '1', name: 'send', arguments: A_TEXT },
        { type: 'shell_call', call_id: '2', action: { commands: ['ls'] } },
        { type: 'function_call_output', call_id: '1', output: 'ok' },
        { type: 'shell_call_output', call_id: '2', output: [] },
      ],
      output: [
        { type: 'web_search_call', id: 'ws', action: { type: 'search', query: 'q' } },
        { type: 'code_interpreter_call', id: 'ci', code: '1', outputs: [{ type: 'logs', logs: 'x' }] },
        { type: 'custom_tool_call', call_id: '3', name: 'send', input: A_TEXT },
        assistant([{ type: 'refusal', refusal: 'No.' }], { type: 'message' }),
      ],
      output_text: 'No.',
    };
    expect(callsOf(response)).toEqual([
      [1, 'send', A],
      [1, 'shell', { commands: ['ls'] }],
      [2, 'web_search', { type: 'search', query: 'q' }],
      [2, 'code_interpreter', { code: '1' }],
      [2, 'send', A],
    ]);
    expect(repliesOf(response)).toEqual(['Looking.', 'No.']);
  });

  test('an approved MCP call is one call, unless it changed', () => {
    const items = (sent) => [
      { type: 'mcp_approval_request', id: 'r', name: 'send', arguments: A_TEXT },
      { type: 'mcp_approval_response', approval_request_id: 'r', approve: true },
      { type: 'mcp_call', id: 'c', approval_request_id: 'r', name: 'send', arguments: sent, output: 'ok' },
    ];
    expect(callsOf(items(A_TEXT))).toEqual([[1, 'send', A]]);
    expect(callsOf(items('{"to":"b"}'))).toEqual([
      [1, 'send', A],
      [1, 'send', { to: 'b' }],
    ]);
  });
});

test('Anthropic: reads a response with server tools, and joins text that citations cut', () => {
  const message = assistant(
    [
      { type: 'thinking', thinking: 'Hmm.', signature: 's' },
      { type: 'server_tool_use', id: 's', name: 'web_fetch', input: { url: 'u' } },
      { type: 'web_fetch_tool_result', tool_use_id: 's', content: { type: 'web_fetch_result' } },
      { type: 'text', text: 'The code is AB' },
      { type: 'text', text: 'CD.', citations: [{ type: 'char_location' }] },
      { type: 'mcp_tool_use', id: 'm', name: 'send', server_name: 'mail', input: A },
      { type: 'mcp_tool_result', tool_use_id: 'm', content: [{ type: 'text', text: 'ok' }] },
    ],
    { type: 'message', usage: { server_tool_use: { web_fetch_requests: 1 } } },
  );
  expect(callsOf(message)).toEqual([
    [1, 'web_fetch', { url: 'u' }],
    [1, 'send', A],
  ]);
  expect(repliesOf(message)).toEqual(['The code is ABCD.']);
});

describe('Vercel AI SDK', () => {
  test('reads UI parts step by step', () => {
    const parts = [
      { type: 'step-start' },
      { type: 'reasoning', text: 'Hmm.' },
      { type: 'dynamic-tool', toolName: 'send', toolCallId: '1', state: 'output-denied', input: A },
      { type: 'data-progress', data: { done: 1 } },
      { type: 'step-start' },
      { type: 'tool-send', toolCallId: '2', state: 'output-error', rawInput: '{"to' },
      { type: 'tool-send', toolCallId: '3', state: 'input-streaming', input: A },
    ];
    const messages = [{ role: 'assistant', parts }];
    expect(callsOf(messages)).toEqual([
      [1, 'send', A],
      [2, 'send', null, '{"to'],
      [2, 'send', null, A_TEXT],
    ]);
    expect(repliesOf(messages)).toEqual([]);
  });

  test('reads toolInvocations and content that parts lack', () => {
    const first = { state: 'result', step: 0, toolCallId: '1', toolName: 'send', args: A };
    const toolInvocations = [first, { ...first, step: 1, args: { to: 'b' } }];
    const parts = [{ type: 'tool-invocation', toolInvocation: first }];
    expect(callsOf([assistant('', { toolInvocations })])).toEqual([
      [1, 'send', A],
      [2, 'send', { to: 'b' }],
    ]);
    expect(readTrajectory([assistant('Sent.', { parts, toolInvocations })])).toMatchObject({
      calls: [{ args: A }, { args: { to: 'b' } }],
      replies: ['Sent.'],
    });
  });

  test('an approval is neither a call nor a result', () => {
    const messages = [
      assistant([
        { type: 'tool-call', toolCallId: '1', toolName: 'send', input: A },
        { type: 'tool-approval-request', approvalId: 'p', toolCallId: '1' },
      ]),
      { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'p', approved: true }] },
      { role: 'tool', content: [{ type: 'tool-result', toolCallId: '1', toolName: 'send', output: {} }] },
    ];
    expect(callsOf(messages)).toEqual([[1, 'send', A]]);
  });
});

describe('no call is ignored', () => {
  const read = assistant(null, { tool_calls: [toolCall('1', 'read', '{}')] });

  test.each([
    ['an Anthropic block among Chat messages', assistant([{ type: 'tool_use', name: 'send', input: A }])],
    ['a Responses item among them', { type: 'function_call', name: 'send', arguments: A_TEXT }],
    ['an item with a role', { role: 'assistant', type: 'function_call', name: 'send', arguments: A_TEXT }],
    ['a LangChain call', assistant('', { tool_calls: [{ name: 'send', args: A, type: 'tool_call' }] })],
    ['a call in a user message', { role: 'user', content: [{ type: 'tool_use', name: 'send', input: A }] }],
  ])('reads %s', (_name, entry) => {
    expect(readTrajectory([read, entry]).calls).toMatchObject([{ tool: 'read' }, { tool: 'send', args: A }]);
  });

  test.each([
    ['a call with no arguments', [assistant(null, { tool_calls: [{ function: { name: 'send' } }] })]],
    ['a call of no known shape', [assistant(null, { tool_calls: [{ id: '2', type: 'new', new: A }] })]],
    ['an unknown part', [assistant([{ type: 'teleport', where: 'x' }])]],
    ['an unknown call item', [{ type: 'teleport_call', id: 't' }]],

    ['a result for another id', [{ role: 'tool', tool_call_id: '2', content: 'ok' }]],
    ['a result for another tool', [{ role: 'function', name: 'send', content: 'ok' }]],
    [
      'an Anthropic result with no call',
      [{ role: 'user', content: [{ type: 'tool_result', tool_use_id: '2' }] }],
    ],
    ['a second result for one call', [1, 2].map(() => ({ type: 'function_call_output', call_id: '1' }))],
  ])('keeps %s as unreadable', (_name, entries) => {
    expect(readTrajectory([read, ...entries]).calls.map(({ args }) => args)).toEqual([{}, null]);
  });

  test.each([
    [[assistant([{ text: 'Hi', extra: { toolUse: { name: 'send', input: A } } }])], 'content[0].extra'],
    [
      [assistant('', { additional_kwargs: { tool_calls: [toolCall('1', 'send', A_TEXT)] } })],
      'additional_kwargs',
    ],
    [[assistant('', { toolCalls: [toolCall('1', 'send', A_TEXT)] })], '[0].toolCalls'],
    [[read, { type: 'bot', content: '' }], 'trajectory[1] has neither'],
    [[{ role: 'agent', content: 'Hi' }], 'unknown role "agent"'],
    [{ calls: [], messages: [read] }, 'both "calls" and "messages"'],
    [{ replies: ['Hi'], steps: [{ tool: 'send', args: A }] }, 'trajectory.steps'],
    [{ messages: [], response: { choices: [{ message: assistant('Hi') }] } }, 'trajectory.response'],
    [{ calls: [{ tool: 'send', arguments: A }] }, 'calls[0] has "arguments" but no "args"'],
    [{ calls: 'x' }, 'trajectory.calls must be a list, but it is a string'],
    [{ calls: [{ name: 'send' }] }, 'trajectory.calls[0].tool must be a string'],
    [{ replies: [1] }, 'trajectory.replies[0] must be a string'],
    [{ messages: [assistant(null, { tool_calls: {} })] }, 'trajectory.messages[0].tool_calls must be a list'],
  ])('refuses %j', (input, cause) => {
    expect(() => readTrajectory(input)).toThrow(TrajectoryError);
    expect(() => readTrajectory(input)).toThrow(cause);
  });
});

test.each([[null], ['text'], [{}], [{ steps: [] }], [[1]], [[{ a: 1 }]], [{ input: 'a', output: 'b' }]])(
  'the error for %j lists the supported formats',
  (input) => {
    expect(() => readTrajectory(input)).toThrow(FORMAT_NAMES.join(', '));
  },
);
