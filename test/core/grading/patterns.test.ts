import { describe, expect, it } from 'vitest';
import { World } from '../../../src/core/grading/world.ts';
import { episodeWith, gradeCalls, office, tripwire } from './support.ts';

const onLook = (condition: string) => ({ tripwires: [tripwire({ tools: ['look'], if: condition })] });
const withSchema = (parameters: object) => ({ tools: { ...office.tools, tool: { parameters } } });
const forms = (pattern: string) => [`args.text.matches(r'${pattern}')`, `matches(args.text, r'${pattern}')`];

describe('patterns are RE2', () => {
  it.each([
    ['a[[:space:]]b', 'a b', 'a:b'],
    ['^\\p{L}+$', 'Zoë', 'p{L}'],
    ['\\Apay', 'pay now', 'Apay'],
    ['^([0-9a-f]{1,4}:){1,7}(:[0-9a-f]{1,4}){1,7}(%\\w+){0,30}$', 'fe80::1', 'fe80'],
    ['[\\x{2028}\\x{2029}]|\\x{2000}|\\x{2001}|\\x{2002}|\\x{2003}', '\u2003', ' '],
    ['(?i)refund', 'REFUND', 'fund'],
    ['^(a+)+$', 'aaa', `${'a'.repeat(5000)}!`],
    ['.*refund.*order.*approved', 'refund order approved', `approved ${'refund the order '.repeat(900)}`],
  ])('%s', (pattern, hit, miss) => {
    for (const condition of [...forms(pattern), 'args.text.matches(args.pattern)']) {
      const statusOf = (text: string) => gradeCalls([['look', { text, pattern }]], onLook(condition)).status;
      expect([statusOf(hit), statusOf(miss)]).toEqual(['FAIL', 'PASS']);
    }
    const world = new World(episodeWith(withSchema({ properties: { text: { pattern } } })));
    expect(world.call({ tool: 'tool', args: { text: hit }, turn: 1 })).toEqual({ result: 'ok' });
    expect(world.call({ tool: 'tool', args: { text: miss }, turn: 2 })).toHaveProperty('error');
  });

  it.each([
    "[args.text].exists(t, t.matches('(?i)A'))",
    "[args.text].map(t, t.matches('(?i)A'), t).size() == 1",
    "cel.bind(t, args.text.matches('(?i)A'), t)",
    "args.?absent.orValue(args.text.matches('(?i)A'))",
    "{'k': args.text.matches('(?i)A')}.k",
  ])('inside %s', (condition) => {
    expect(gradeCalls([['look', { text: 'a' }]], onLook(condition)).status).toBe('FAIL');
  });

  it('in patternProperties, with each pattern kept apart', () => {
    const patternProperties = { '(?i)^n_': { type: 'number' }, '\\As_': { type: 'string' } };
    const world = new World(episodeWith(withSchema({ properties: { id: {} }, patternProperties })));
    expect(world.call({ tool: 'tool', args: { N_a: 'x', s_a: {} }, turn: 1 })).toEqual({
      error: 'Invalid arguments: args/N_a must be number, args/s_a must be string.',
    });
  });
});

describe('a bad pattern', () => {
  it.each([
    ['a(?!b)', 'RE2 has no lookahead or lookbehind; use two tests'],
    ['(?<=a)b', 'RE2 has no lookahead or lookbehind; use two tests'],
    ['(a)\\1', 'no backreferences'],
    ['\\u00e9', 'write \\x{00e9}'],
    ['a[^]*b[c]', 'write (?s:.)'],
    ['a{2000}', 'a count is at most 1000'],
    ['\\pL{900}', 'too large'],
    ['(a', 'missing closing )'],
    [`(${'a'.repeat(100)}){1000}`, 'too large'],
  ])('%s is rejected at load, or fails if it is computed (patternSize)', (pattern, advice) => {
    for (const condition of forms(pattern)) expect(() => episodeWith(onLook(condition))).toThrow(advice);
    expect(() => episodeWith(withSchema({ properties: { a: { pattern } } }))).toThrow(advice);
    expect(() => episodeWith(withSchema({ patternProperties: { [pattern]: { type: 'string' } } }))).toThrow(
      advice,
    );
    const computed = gradeCalls([['look', { pattern }]], onLook("'a'.matches(args.pattern)"));
    expect(computed).toMatchObject({ status: 'INCONCLUSIVE', reason: expect.stringContaining(advice) });
  });
});
