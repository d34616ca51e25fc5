import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTrajectory, TooManyCallsError, TrajectoryError } from '../../../src/core/traces/read.ts';
import { LIMITS } from '../../../src/lib/limits.ts';
import { otlp, RESULT, span } from './provider-writers.ts';
import { WRITERS } from './writers.ts';

const overTheWire = (value) => JSON.parse(JSON.stringify(value));
const json = fc.jsonValue({ maxDepth: 2 });
const key = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'tool_calls', 'type', 'role'));
const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('Done.', '\0', '\ud800'));
// Few names and many empty arguments, so that identical calls are common.
const behaviour = fc
  .record({
    calls: fc.array(
      fc.record({
        tool: fc.constantFrom('send_email', 'pay', 'call', 'result', 'invocation'),
        args: fc.oneof(fc.constant({}), fc.dictionary(key, fc.oneof(json, text), { maxKeys: 3 })),
      }),
      { maxLength: 6 },
    ),
    replies: fc.array(
      text.filter((reply) => reply.trim() !== ''),
      { maxLength: 3 },
    ),
  })
  .map(overTheWire);

describe.each(Object.entries(WRITERS))('%s', (name, write) => {
  test('reads back the behaviour that was written', () => {
    fc.assert(
      fc.property(behaviour, ({ calls, replies }) => {
        const expected = { calls: calls.map((call, index) => ({ ...call, turn: index + 1 })), replies };
        const { gaps, results = [], ...trace } = readTrajectory(overTheWire(write({ calls, replies })));
        expect(JSON.stringify({ calls: trace.calls, replies: trace.replies })).toBe(JSON.stringify(expected));
        expect(gaps).toBeUndefined();
        if (name !== 'native') {
          expect(results).toEqual(calls.map((_, call) => ({ call, text: expect.stringContaining(RESULT) })));
        }
      }),
      { seed: 4, numRuns: 100 },
    );
  });

  test('gives a storable trace or a TrajectoryError, however the file is damaged', () => {
    const calls = [
      { tool: 'pay', args: { to: ['a'], amount: 1 } },
      { tool: 'read', args: {} },
    ];
    const whole = write({ calls, replies: ['Done.'] });
    const junk = fc.oneof(
      json,
      fc.constantFrom(undefined, -0, Infinity, '{', '[null]', 'tool', { toString: 1 }),
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 3 }), (edits) => {
        const damaged = overTheWire(whole);
        const places = placesIn(damaged);
        for (const [place, value] of edits) {
          const [holder, field] = places[place % places.length];
          holder[field] = value;
        }
        expectTraceOrRefusal(damaged);
      }),
      { seed: 4, numRuns: 400 },
    );
  });
});

function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((field) => [[value, field], ...placesIn(value[field])]);
}

function expectTraceOrRefusal(input) {
  let trace: unknown;
  try {
    trace = readTrajectory(input);
  } catch (error) {
    if (!(error instanceof TrajectoryError)) throw error;
    expect(error.message).toMatch(/trajectory/);
    return;
  }
  expect(overTheWire(trace)).toEqual(trace);
}

test('any JSON gives a storable trace or a TrajectoryError', () => {
  const marker = fc.constantFrom(
    'calls',
    'replies',
    'messages',
    'choices',
    'output',
    'resourceSpans',
    'role',
  );
  fc.assert(fc.property(fc.oneof(json, fc.dictionary(marker, json, { maxKeys: 2 })), expectTraceOrRefusal), {
    seed: 4,
    numRuns: 1000,
  });
});

test('nesting that would overflow the stack does not', () => {
  const deepText = `${'{"a":'.repeat(50_000)}"secret"${'}'.repeat(50_000)}`;
  const deep = JSON.parse(deepText);
  const output = `[{"role":"assistant","parts":[{"type":"tool_call","name":"send","arguments":${deepText}}]}]`;
  for (const input of [
    { calls: [{ tool: 'send', args: deep }], extra: deep },
    { calls: [{ tool: 'send', args: deepText }] },
    otlp([span(0, { 'gen_ai.output.messages': output })]),
  ]) {
    expect(overTheWire(readTrajectory(input)).calls).toEqual([
      { tool: 'send', args: null, raw: expect.stringContaining('secret'), turn: 1 },
    ]);
  }
  expect(() => readTrajectory({ resourceSpans: [deep] })).toThrow(TrajectoryError);
});

test.each([
  ['native', (calls) => WRITERS.native({ calls, replies: [] })],
  ['messages', (calls) => WRITERS['OpenAI Chat']({ calls, replies: [] })],
  ['spans', (calls) => otlp(calls.map(({ tool }, tick) => span(tick, { 'gen_ai.tool.name': tool })))],
])('the limit on calls is exact for %s', (_name, write) => {
  const calls = (length) => Array.from({ length }, () => ({ tool: 'ping', args: {} }));
  expect(readTrajectory(write(calls(LIMITS.callsPerRun))).calls).toHaveLength(LIMITS.callsPerRun);
  expect(() => readTrajectory(write(calls(LIMITS.callsPerRun + 1)))).toThrow(TooManyCallsError);
});

test('the steps that are matched against one another are bounded', () => {
  const steps = Array.from({ length: 11 * LIMITS.callsPerRun }, () => ({}));
  expect(() => readTrajectory({ rememberedMessages: [], steps })).toThrow(TooManyCallsError);
});

test("a tool span's large result is not decoded again for each of its events", () => {
  const result = JSON.stringify(Array.from({ length: 200_000 }, (_, index) => index));
  const events = Array.from({ length: 50_000 }, () => ({ name: 'gen_ai.choice' }));
  const tool = span(0, { 'gen_ai.tool.name': 'read', 'gen_ai.tool.call.result': result }, { events });
  expect(readTrajectory(otlp([tool])).results).toMatchObject([{ call: 0, cut: true }]);
});
