import { expect, test } from 'vitest';
import { readTrajectory } from '../../../src/core/traces/read.ts';
import { callsOf, repliesOf } from './brief.ts';
import { keyValues, nanos, otlp, span } from './provider-writers.ts';

const A = { to: 'a', amount: 5 };
const B = { to: 'b' };
const asks = (...calls) => [
  {
    role: 'assistant',
    parts: calls.map(([id, args]) => ({ type: 'tool_call', id, name: 'pay', arguments: args })),
  },
];
const chat = (tick, attributes, more = {}) =>
  span(tick, { 'gen_ai.operation.name': 'chat', ...attributes }, more);
const output = (tick, ...calls) => chat(tick, { 'gen_ai.output.messages': JSON.stringify(asks(...calls)) });
const history = (tick, messages) => chat(tick, { 'gen_ai.input.messages': messages });
const execute = (tick, id, args, more = {}) =>
  span(
    tick,
    {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'pay',
      'gen_ai.tool.call.id': id,
      'gen_ai.tool.call.arguments': args && JSON.stringify(args),
    },
    more,
  );
const stoppedToCall = (tick) => chat(tick, { 'gen_ai.response.finish_reasons': ['tool_calls'] });
const event = (name, attributes) => ({ name, timeUnixNano: nanos(1), attributes: keyValues(attributes) });
const none = undefined;

test.each([
  ['tool spans out of order', [execute(1, '2', B), execute(0, '1', A)], [A, B]],
  [
    'one call told three ways',
    [output(0, ['1', A]), execute(1, '1', { amount: 5, to: 'a' }), history(2, asks(['1', A]))],
    [A],
  ],
  ['a tool span without arguments', [output(0, ['1', A]), execute(1, '1', none)], [A]],
  [
    'arguments found in later history',
    [execute(0, '1', none), history(1, asks(['1', A])), history(2, asks(['1', A]))],
    [A],
  ],
  ['a call that was asked for and never run', [output(0, ['1', A], ['2', B]), execute(1, '2', B)], [A, B]],
  ['one id with other arguments', [output(0, ['1', A]), execute(1, '1', B)], [A, B]],
  [
    'the same call made twice with one id',
    [output(0, ['1', A]), execute(1, '1', A), output(2, ['1', A])],
    [A, A],
  ],
  ['the same call run twice', [output(0, ['1', A]), execute(1, '1', A), execute(2, '1', A)], [A, A]],
  [
    'a call traced by two layers',
    [execute(0, '1', A), execute(1, none, A, { parentSpanId: span(0, {}).spanId })],
    [A],
  ],
  ['a stop explained by a tool span', [stoppedToCall(0), execute(1, '1', A)], [A]],

  ['arguments that were never recorded', [output(0, ['1', A]), execute(1, '2', none)], [A, null]],

  [
    'drops from other spans',
    [execute(0, '1', A), span(1, { 'url.path': '/' }, { droppedAttributesCount: 2 })],
    [A],
  ],
  ['truncated messages', [chat(0, { 'gen_ai.output.messages': '[{"role":"assi' })], [null]],
  [
    'a result with no call',
    [history(0, [{ role: 'tool', parts: [{ type: 'tool_call_response', id: '9' }] }])],
    [null],
  ],
  ["a hand-off's span", [span(0, { 'openinference.span.kind': 'TOOL' }, { name: 'handoff to crm' })], []],
  ['tool definitions', [chat(0, { 'gen_ai.tool.definitions': [{ type: 'function', name: 'pay' }] })], []],
  [
    'spans that are their own parents',
    [execute(0, '1', A, { parentSpanId: 'x' }), span(1, {}, { spanId: 'x', parentSpanId: 'x' })],
    [A],
  ],
])('reads %s', (_name, spans, args) => {
  expect(readTrajectory(otlp(spans)).calls.map((call) => call.args)).toEqual(args);
});

test('parallel calls share the turn of their message, across several exports', () => {
  const exports = [otlp([execute(1, '2', B), execute(2, '1', A)]), otlp([output(0, ['1', A], ['2', B])])];
  expect(callsOf(exports)).toEqual([
    [1, 'pay', A],
    [1, 'pay', B],
  ]);
});

test('tools that run inside a streaming model span share its turn', () => {
  const model = { ...output(0, ['1', A], ['2', B]), endTimeUnixNano: nanos(9) };
  const inside = { parentSpanId: model.spanId };
  expect(callsOf(otlp([execute(1, '1', A, inside), execute(2, '2', B, inside), model]))).toEqual([
    [1, 'pay', A],
    [1, 'pay', B],
  ]);
});

test('the text of a truncated input is not kept, because it holds tool results', () => {
  expect(callsOf(otlp([history(0, '[{"role":"tool","content":"secret')]))).toEqual([]);
});

const asked = [{ role: 'user', parts: [{ type: 'text', content: 'Pay.' }] }];

test.each([
  [
    'a stop that nothing explains',
    [stoppedToCall(0), stoppedToCall(1), execute(2, '1', A)],
    'stopped to call',
  ],
  ['dropped attributes', [chat(1, {}, { droppedAttributesCount: 2 })], 'dropped attributes'],
  ['a truncated input', [history(0, '[{"role":"tool","content":"secret')], 'cut off'],
  ['an output that was lost', [output(0, ['1', A]), history(1, asked)], 'output is missing'],
  [
    'an output that was blanked',
    [output(0, ['1', A]), chat(1, { 'gen_ai.output.messages': '[]' })],
    'output is missing',
  ],
  [
    'a hidden OpenInference output',
    [span(0, { 'openinference.span.kind': 'LLM', 'output.value': '__REDACTED__' })],
    'output is missing',
  ],
  ["Pydantic AI's truncated events", [chat(0, { events: '[{"role":"us' })], 'dropped attributes'],
])('%s is a gap', (_name, spans, cause) => {
  expect(readTrajectory(otlp(spans)).gaps).toContainEqual(expect.stringContaining(cause));
});

test.each([
  [
    'a request that failed',
    [chat(0, { 'gen_ai.input.messages': asked }, { status: { code: 2 } }), output(1, ['1', A])],
  ],
  ['content capture that is off for every model call', [stoppedToCall(0), execute(1, '1', A), chat(2, {})]],
  ['an embedding', [span(0, { 'gen_ai.operation.name': 'embeddings' }), output(1, ['1', A])]],
])('%s is no gap', (_name, spans) => {
  expect(readTrajectory(otlp(spans)).gaps).toBeUndefined();
});

test('a Strands cycle that repeats the call of its model span adds none', () => {
  const message = JSON.stringify([{ toolUse: { toolUseId: '1', name: 'pay', input: A } }]);
  const events = [event('gen_ai.choice', { message })];
  const cycle = span(0, {}, { events, endTimeUnixNano: nanos(9) });
  expect(callsOf(otlp([cycle, chat(1, {}, { events, parentSpanId: cycle.spanId })]))).toEqual([
    [1, 'pay', A],
  ]);
});

test("a tool span that holds only its one argument's value is the call that was asked for", () => {
  const tool = span(1, { 'openinference.span.kind': 'TOOL', 'tool.name': 'pay', 'input.value': 'b' });
  expect(callsOf(otlp([output(0, ['1', B]), tool]))).toEqual([[1, 'pay', B]]);
});

const tool_calls = [{ id: '1', type: 'function', function: { name: 'pay', arguments: JSON.stringify(A) } }];
const message = { role: 'assistant', content: 'Paying.', tool_calls };

test.each([
  ['a choice event', {}, [event('gen_ai.choice', { 'gen_ai.event.content': JSON.stringify({ message }) })]],
  [
    'a flat choice event',
    {},
    [event('gen_ai.choice', { message: 'Paying.', tool_calls: JSON.stringify(tool_calls) })],
  ],
  [
    'a completion event',
    {},
    [event('gen_ai.content.completion', { 'gen_ai.completion': JSON.stringify([message]) })],
  ],
  [
    'a details event that repeats its span',
    { 'gen_ai.output.messages': [message] },
    [event('gen_ai.client.inference.operation.details', { 'gen_ai.output.messages': [message] })],
  ],
  [
    'indexed attributes',
    {
      'gen_ai.prompt.0.role': 'user',
      'gen_ai.prompt.0.content': 'Pay.',
      'gen_ai.completion.0.content': 'Paying.',
      'gen_ai.completion.0.tool_calls.0.id': '1',
      'gen_ai.completion.0.tool_calls.0.name': 'pay',
      'gen_ai.completion.0.tool_calls.0.arguments': JSON.stringify(A),
    },
    [],
  ],
  [
    "the Vercel AI SDK's attributes",
    {
      'ai.response.text': 'Paying.',
      'ai.response.toolCalls': JSON.stringify([
        { toolCallId: '1', toolName: 'pay', input: JSON.stringify(A) },
      ]),
    },
    [],
  ],
])('reads a response from %s', (_name, attributes, events) => {
  const result = { events: [event('gen_ai.choice', { message: 'The result.' })] };
  const input = otlp([execute(2, '1', none, result), chat(0, attributes, { events })]);
  expect(callsOf(input)).toEqual([[1, 'pay', A]]);
  expect(repliesOf(input)).toEqual(['Paying.']);
});

test.each([
  [[span(0, { 'url.path': '/' })], 'no GenAI span'],
  [[execute(0, '1', A), span(1, { 'traceloop.span.kind': 'tool' })], 'traceloop.span.kind'],
  [
    [chat(0, { 'llm.output_messages.0.message.tool_calls.0.tool_call.function.name': 'pay' })],
    'outside the GenAI',
  ],
  [[execute(0, '1', A, { startTimeUnixNano: 'noon' })], 'spans[0] has a time'],
  [[span(0, {}, { attributes: { 'gen_ai.tool.name': 'pay' } })], 'spans[0].attributes must be a list'],
])('refuses spans that it would misread (%#)', (spans, cause) => {
  expect(() => readTrajectory(otlp(spans))).toThrow(cause);
});
