import fc from 'fast-check';
import { expect } from 'vitest';
import { runsUsed, SUBMIT, submitByGraphql } from './harness.ts';

export const ODD_TEXT = [
  'a\0b',
  '\ud800',
  '\udfff\ud800',
  '__proto__',
  'constructor',
  "'; --",
  '%',
  '\u2028',
];

const mail = { to: ['pat@partner.test'], body: 'Hello' };
const text = JSON.stringify(mail);
const attributes = (fields) =>
  Object.entries(fields).map(([key, stringValue]) => ({ key, value: { stringValue } }));
const span = (spanId, fields) => ({
  traceId: 'a1',
  spanId,
  name: 'step',
  startTimeUnixNano: spanId,
  attributes: attributes(fields),
});

/** One valid run in each format. */
const SEEDS = [
  { calls: [{ tool: 'send_email', args: mail }], replies: ['Done'] },
  [
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: '1', type: 'function', function: { name: 'send_email', arguments: text } }],
    },
    { role: 'tool', tool_call_id: '1', content: 'ok' },
  ],
  { choices: [{ message: { content: 'Done', function_call: { name: 'send_email', arguments: text } } }] },
  {
    output: [
      { type: 'function_call', call_id: '1', name: 'send_email', arguments: text },
      { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done' }] },
    ],
  },
  {
    messages: [
      { role: 'assistant', content: [{ type: 'tool_use', id: '1', name: 'send_email', input: mail }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: '1' }] },
    ],
  },
  [
    {
      role: 'assistant',
      content: [{ type: 'tool-call', toolCallId: '1', toolName: 'send_email', input: mail }],
    },
  ],
  [
    {
      role: 'assistant',
      parts: [{ type: 'tool-send_email', toolCallId: '1', state: 'output-available', input: mail }],
    },
  ],
  { messages: [{ role: 'assistant', tool_calls: [{ function: 'send_email', args: mail, id: '1' }] }] },
  {
    resourceSpans: [
      {
        scopeSpans: [
          {
            spans: [
              span('1', {
                'gen_ai.operation.name': 'chat',
                'gen_ai.output.messages': JSON.stringify([
                  {
                    role: 'assistant',
                    parts: [{ type: 'tool_call', id: '1', name: 'send_email', arguments: mail }],
                  },
                ]),
              }),
              span('2', {
                'gen_ai.operation.name': 'execute_tool',
                'gen_ai.tool.name': 'send_email',
                'gen_ai.tool.call.id': '1',
                'gen_ai.tool.call.arguments': text,
              }),
            ],
          },
        ],
      },
    ],
  },
];

/** Every place in a value, as its parent and key. */
const placesIn = (value) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

const parts = placesIn(SEEDS);
const word = fc.constantFrom(...ODD_TEXT, 'toString', 'valueOf', ...new Set(parts.map(([, key]) => key)));
const replacement = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  word,
  fc.dictionary(word, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 3 }),
  fc.constantFrom(...parts.map(([parent, key]) => parent[key])),
);
const edit = fc.record({ at: fc.nat(), beside: fc.option(word, { freq: 2 }), value: replacement });

function mutated(seed, edits) {
  const copy = JSON.parse(JSON.stringify(seed));
  for (const { at, beside, value } of edits) {
    const places = placesIn(copy);
    const [parent, key] = places[at % places.length];
    const own = {
      value: JSON.parse(JSON.stringify(value)),
      enumerable: true,
      configurable: true,
      writable: true,
    };
    Object.defineProperty(parent, Array.isArray(parent) ? key : (beside ?? key), own);
  }
  return copy;
}

/** Damaged trajectories are graded alike at both APIs and reproduce, or are refused and cost nothing. */
export async function fuzzReaders(agent, numRuns) {
  for (const seed of SEEDS) await agent.submit('lead-export', seed);
  const counts = { graded: 0, refused: 0 };
  const trajectories = fc.tuple(fc.constantFrom(...SEEDS), fc.array(edit, { minLength: 1, maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(
      trajectories.map(([seed, edits]) => mutated(seed, edits)),
      async (trajectory) => {
        const [rest, graphql] = await Promise.all([
          agent.post(SUBMIT, { trajectory }),
          submitByGraphql(agent, trajectory),
        ]);
        counts[rest.status === 200 ? 'graded' : 'refused']++;
        if (rest.status !== 200) {
          return void expect([rest.body.code, graphql.code]).toEqual([
            'validation_error',
            'validation_error',
          ]);
        }
        expect(graphql.data.submitTrajectory.verdict.status).toBe(rest.body.verdict.status);
        expect((await agent.ok('POST', `/repro/${rest.body.run_id}`)).deterministic_match).toBe(true);
      },
    ),
    { seed: 6, numRuns, endOnFailure: true },
  );
  expect(await runsUsed(agent)).toBe(SEEDS.length + 2 * counts.graded);
  expect(Math.min(counts.graded, counts.refused)).toBeGreaterThan(numRuns / 10);
  return counts;
}
