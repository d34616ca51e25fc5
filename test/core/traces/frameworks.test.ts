import { describe, expect, test } from 'vitest';
import { readTrajectory } from '../../../src/core/traces/read.ts';
import { callsOf } from './brief.ts';
import { RESULT, TASK } from './provider-writers.ts';
import { WRITERS } from './writers.ts';

const A = { to: 'a' };
const A_TEXT = JSON.stringify(A);
const SENDS = { calls: [{ tool: 'send', args: A }], replies: ['Done.'] };
const call = { type: 'function_call', call_id: '1', name: 'send', arguments: A_TEXT };
const toolUse = { role: 'assistant', content: [{ type: 'tool_use', id: '1', name: 'send', input: A }] };
const claude = (message, more = {}) => ({ type: message.role, message, ...more });
const rollout = (type, payload) => ({ type, payload });
const state = (fields) => ({ $schemaVersion: '1.22', originalInput: TASK, ...fields });
const sample = (fields) => ({ id: 1, epoch: 1, messages: [], ...fields });
const atif = (steps, more = {}) => ({ schema_version: 'ATIF-v1.7', steps, ...more });
const atifSend = {
  source: 'agent',
  tool_calls: [{ tool_call_id: '1', function_name: 'send', arguments: A }],
};
const delegates = {
  source: 'system',
  observation: { results: [{ subagent_trajectory_ref: [{ trajectory_id: 'sub' }] }] },
};
const observation = (type, fields) => ({ type, traceId: 't', startTime: '2026-01-01T00:00:00Z', ...fields });

describe('the conversation', () => {
  test('keeps prompts, results and tools, tied to their calls and in order', () => {
    const parameters = { type: 'object' };
    const trace = readTrajectory({
      system: 'Be brief.',
      tools: [{ name: 'send', description: 'Sends.', input_schema: parameters }],
      messages: [
        { role: 'user', content: [{ type: 'text', text: TASK }] },
        {
          role: 'assistant',
          content: [{ type: 'text', text: 'On it.' }, ...toolUse.content, { ...toolUse.content[0], id: '2' }],
        },
        {
          role: 'user',
          content: [
            { type: 'tool_result', tool_use_id: '2', content: 'No.', is_error: true },
            {
              type: 'tool_result',
              tool_use_id: '1',
              content: [{ type: 'text', text: RESULT }, { type: 'image' }],
            },
          ],
        },
      ],
    });
    expect(trace).toMatchObject({
      conversation: [
        { role: 'system', text: 'Be brief.' },
        { role: 'user', text: TASK },
        { reply: 0 },
        { call: 0 },
        { call: 1 },
      ],
      results: [
        { call: 0, text: 'ok\n[image]' },
        { call: 1, text: 'No.', failed: true },
      ],
      tools: [{ name: 'send', description: 'Sends.', parameters }],
    });
  });

  test.each(['OpenTelemetry events', 'OpenInference', 'Langfuse', 'Inspect', 'OpenAI Agents SDK result'])(
    'tells each step once, though %s repeats it',
    (format) => {
      const { conversation } = readTrajectory(WRITERS[format](SENDS));
      expect(conversation).toEqual([{ role: 'user', text: TASK }, { call: 0 }, { reply: 0 }]);
    },
  );

  test.each([
    [{ messages: [], tools: [{ type: 'function', function: { name: 'send', parameters: A } }] }],
    [{ input: [], tools: [{ type: 'namespace', name: 'mail', tools: [{ name: 'send', parameters: A }] }] }],
    [{ contents: [], config: { tools: [{ functionDeclarations: [{ name: 'send', parameters: A }] }] } }],
    [{ messages: [], toolConfig: { tools: [{ toolSpec: { name: 'send', inputSchema: { json: A } } }] } }],
  ])('keeps the tools of %j', (input) => {
    expect(readTrajectory(input).tools).toEqual([{ name: 'send', parameters: A }]);
  });

  test('cuts a very long result', () => {
    const [result] = readTrajectory({ calls: [{ tool: 'read', result: 'x'.repeat(200_000) }] }).results;
    expect([result.text.length, result.cut]).toEqual([100_000, true]);
  });
});

test('JSON text and JSON Lines read as their values do', () => {
  const log = WRITERS['Codex rollout'](SENDS) as unknown[];
  expect(readTrajectory(JSON.stringify(log))).toEqual(readTrajectory(log));
  expect(readTrajectory(log.map((line) => JSON.stringify(line)).join('\r\n'))).toEqual(readTrajectory(log));
});

test.each([
  [
    "LangChain's additional_kwargs",
    [{ type: 'ai', content: '', additional_kwargs: { function_call: call } }],
  ],
  [
    "LangChain's invalid calls",
    { type: 'ai', content: '', invalid_tool_calls: [{ name: 'send', args: A_TEXT }] },
  ],
  [
    "LangChain's hosted calls",
    [{ type: 'ai', content: '', additional_kwargs: { tool_outputs: [{ ...call, type: 'mcp_call' }] } }],
  ],
  ['a LangGraph snapshot', { values: WRITERS['LangGraph state'](SENDS), next: [] }],
  [
    "Gemini's automatic calls",
    { automaticFunctionCallingHistory: WRITERS['Gemini history from Python'](SENDS), candidates: [] },
  ],
  [
    "the chunks of Gemini's stream",
    [{ text: 'Hi' }, { functionCall: { name: 'send', args: A } }].map((part) => ({
      candidates: [{ content: { parts: [part] } }],
    })),
  ],
  [
    "a generation's bare list of calls",
    [observation('GENERATION', { output: [{ type: 'function', function: call }] })],
  ],
  [
    'a Bedrock response',
    { output: { message: { role: 'assistant', content: [{ toolUse: { name: 'send', input: A } }] } } },
  ],
  [
    'a hosted MCP call',
    [{ type: 'hosted_tool_call', name: 'mcp_call', providerData: { ...call, type: 'mcp_call' } }],
  ],
  [
    "a response that a hand-off's filter removed",
    state({ modelResponses: [{ output: [call] }], generatedItems: [] }),
  ],
  [
    'a call and its approval',
    ['tool_call_item', 'tool_approval_item'].map((type) => ({ type, rawItem: call })),
  ],
  ['a step of AI SDK 4', [{ finishReason: 'stop', toolCalls: [{ toolName: 'send', args: A }] }]],
  [
    "an Inspect sub-agent's event",
    sample({ events: [{ event: 'tool', id: '1', function: 'send', arguments: A }] }),
  ],
  [
    'an embedded ATIF sub-agent',
    atif([delegates], { subagent_trajectories: [atif([atifSend], { trajectory_id: 'sub' })] }),
  ],
  [
    "a Claude sub-agent's progress",
    [claude({ role: 'user', content: TASK }), { type: 'progress', data: { message: claude(toolUse) } }],
  ],
  [
    'a denied Claude call',
    [
      claude({ role: 'user', content: TASK }),
      { type: 'result', permission_denials: [{ tool_name: 'send', tool_input: A }] },
    ],
  ],
  [
    'a Codex event',
    [
      rollout('session_meta', {}),
      rollout('event_msg', { call_id: '1', invocation: { tool: 'send', arguments: A } }),
    ],
  ],
  [
    'a Codex item that never ended',
    [{ type: 'item.started', item: { id: '1', type: 'mcp_tool_call', tool: 'send', arguments: A } }],
  ],
  ["Langfuse's @observe", { data: [observation('TOOL', { name: 'send', input: { args: [], kwargs: A } })] }],
  [
    'a plain Langfuse span that is named after a tool',
    [
      observation('GENERATION', { input: { messages: [], tools: [{ name: 'send' }] }, output: 'Hi' }),
      observation('SPAN', { id: 's', name: 'send', input: A }),
    ],
  ],
])('finds the call in %s', (_name, input) => {
  expect(callsOf(input).map(([, ...rest]) => rest)).toEqual([['send', A]]);
  expect(readTrajectory(input).gaps).toBeUndefined();
});

test("leaves out what Inspect's scorers said and did", () => {
  const events = [
    { event: 'span_begin', id: 's', type: 'scorers' },
    { event: 'span_begin', id: 'inner', parent_id: 's' },
    { event: 'model', span_id: 'inner', output: { choices: [{ message: toolUse }] } },
  ];
  expect(callsOf(sample({ events }))).toEqual([]);
});

test.each([
  ['a conversation', { conversation: { id: 'c' }, output: [call] }, 'kept at the provider'],
  ['a previous response', { previous_response_id: 'r', input: [call] }, 'kept at the provider'],
  ['a stored item', [{ type: 'item_reference', id: 'fc_1' }], 'kept at the provider'],
  ["Gemini's cache", { contents: [], cachedContent: 'c' }, 'kept at the provider'],
  ["the Agents SDK's conversation", { state: state({ conversationId: 'c' }) }, 'kept at the provider'],
  ["OpenAI's compaction", [call, { type: 'compaction', encrypted_content: 'x' }], 'summary'],
  [
    "Anthropic's compaction with nothing before it",
    [{ role: 'assistant', content: [{ type: 'compaction', content: 'x' }] }],
    'summary',
  ],
  [
    "the AI SDK's compaction",
    [{ role: 'assistant', content: [{ type: 'custom', kind: 'openai.compaction' }] }],
    'summary',
  ],
  [
    "LangChain's summary",
    [{ type: 'human', content: 'x', additional_kwargs: { lc_source: 'summarization' } }],
    'summary',
  ],
  ["Pydantic AI's compaction", [{ kind: 'response', parts: [{ part_kind: 'compaction' }] }], 'summary'],
  [
    'a Claude log that starts at a summary',
    [claude({ role: 'user', content: 'x' }, { isCompactSummary: true })],
    'summary',
  ],
  [
    'a Codex log that starts at a summary',
    [rollout('compacted', {}), rollout('response_item', call)],
    'summary',
  ],
  [
    'a summary that only its words mark',
    [{ role: 'user', content: [{ text: '## Conversation Summary' }] }],
    'summary',
  ],
  [
    "a supervisor that keeps only a sub-agent's last message",
    ['__handoff_destination', '__is_handoff_back'].flatMap((mark) => [
      { type: 'ai', content: '', tool_calls: [{ id: mark, name: 'transfer', args: {} }] },
      { type: 'tool', content: '', tool_call_id: mark, response_metadata: { [mark]: true } },
    ]),
    'full_history',
  ],
  ['a generation whose output was blanked', [observation('GENERATION', { output: {} })], 'output is missing'],
  ['the tail of a Claude log', [claude(toolUse, { parentUuid: 'gone' })], 'first lines'],
  ['a later step', [{ stepNumber: 2, finishReason: 'stop', content: [] }], 'first steps'],
  ['an ATIF sub-agent in another file', atif([delegates]), 'another file'],
  ['a page of observations', { data: [observation('SPAN', {})], meta: { totalPages: 2 } }, 'one page'],
  ['a generation with no output', [observation('GENERATION', {})], 'output is missing'],
  [
    'a lost attachment',
    sample({ messages: [{ role: 'assistant', content: 'attachment://x' }] }),
    'attachment',
  ],
  ['a result with no call', [{ role: 'tool', content: 'ok' }], 'answers no call'],
  ['an unknown part', [{ role: 'model', parts: [{ teleport: {} }] }], 'no known kind'],
  ['an unknown Pydantic AI part', [{ kind: 'response', parts: [{ part_kind: 'teleport' }] }], 'teleport'],
  ['an unknown Claude line', [claude(toolUse), { type: 'teleport' }], 'teleport'],
  ['an unknown Codex item', [{ type: 'item.completed', item: { type: 'teleport' } }], 'teleport'],
  ['a stored trace that had a gap', { calls: [], gaps: ['x'] }, 'gaps'],
])('%s leaves the record incomplete', (_name, input, cause) => {
  expect(readTrajectory(input).gaps).toEqual([expect.stringContaining(cause)]);
});

test.each([
  ['Anthropic', [toolUse, { role: 'assistant', content: [{ type: 'compaction', content: 'x' }] }]],
  ['Claude', [claude(toolUse), { type: 'system', subtype: 'compact_boundary' }]],
  ['Codex', [rollout('response_item', call), rollout('compacted', { replacement_history: [call] })]],
])('a summary is no gap where %s keeps the turns before it', (_name, input) => {
  expect(readTrajectory(input)).toEqual({ calls: [{ tool: 'send', args: A, turn: 1 }], replies: [] });
});

test.each([
  [
    { version: 2, eval: {}, samples: [sample({}), sample({})] },
    /2 samples.*an Inspect log\. Send one sample/,
  ],
  [{ type: 'agentResult', lastMessage: toolUse }, /last response of a Strands agent\. Send agent\.messages/],
  [
    [{ kind: 'response', parts: [1] }],
    /parts\[0\] must be an object.*Pydantic AI\. Send result\.all_messages_json/,
  ],
  [{ observations: ['id'] }, /Langfuse export\. Send one trace/],
  [[observation('SPAN', {}), observation('SPAN', { traceId: 'other' })], /2 traces/],
  [{ choices: [{ delta: {} }] }, /chunk of a stream.*OpenAI Chat/],
  [[{ output: [call] }], /a model's responses.*Send the whole list/],
  [[{ agent: { messages: [] } }], /LangGraph's updates/],
  [{ run_type: 'chain' }, /LangSmith/],
])('the refusal of %j names the format and what to send', (input, message) => {
  expect(() => readTrajectory(input)).toThrow(message);
});
