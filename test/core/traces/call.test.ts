import { expect, test } from 'vitest';
import { readCall } from '../../../src/core/traces/call.ts';
import { exceedsDepth } from '../../../src/lib/json.ts';

test.each([
  [{ to: 'a' }, { to: 'a' }],
  ['{"to":"a"}', { to: 'a' }],
  ['', {}],
  ['{"big":1e999,"low":[-1e999],"zero":-0}', { big: Number.MAX_VALUE, low: [-Number.MAX_VALUE], zero: 0 }],
  [{ gone: undefined, list: [undefined] }, { list: [null] }],
])('reads the arguments %j', (given, args) => {
  expect(readCall('send', given, 3)).toStrictEqual({ tool: 'send', args, turn: 3 });
});

test.each([
  ['{"to":"a', { raw: '{"to":"a' }],
  ['null', { raw: 'null' }],
  [['a'], { raw: '["a"]' }],
  [null, {}],
  [undefined, {}],
])('keeps the arguments %j as unreadable', (given, kept) => {
  expect(readCall('send', given, 1)).toStrictEqual({ tool: 'send', args: null, ...kept, turn: 1 });
});

test('a call with no name is unreadable, and keeps its arguments as text', () => {
  expect(readCall(7, { to: 'a' }, 1)).toStrictEqual({ tool: '', args: null, raw: '{"to":"a"}', turn: 1 });
});

test('a __proto__ key stays an argument', () => {
  const { args } = readCall('send', '{"__proto__":{"to":"a"},"n":-0}', 1);
  expect(JSON.stringify(args)).toBe('{"__proto__":{"to":"a"},"n":0}');
  expect(args.to).toBeUndefined();
});

test('exceedsDepth counts lists and objects', () => {
  expect([0, 1, 2, 3].map((limit) => exceedsDepth({ a: 1, b: [{}] }, limit))).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect(exceedsDepth('text', 0)).toBe(false);
});
