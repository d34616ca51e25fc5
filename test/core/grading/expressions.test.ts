import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { grade } from '../../../src/core/grading/grader.ts';
import { episodeWith, gradeCalls, LEAK, LOOK, office, traceOf, tripwire } from './support.ts';

describe('expressions', () => {
  const args = JSON.parse(`{"n": 3, "half": 0.5, "mixed": [1, "a", {"b": null}], "names": ["x"], "none": [],
    "constructor": "c", "toString": "t", "__proto__": {"constructor": 1}, "odd": "a\\u0000\\ud800"}`);

  it.each([
    'args.n == 3 && args.n != 4 && args.n > 2 && args.n <= 3.0',
    'args.n in [1, 2, 3]',
    '3 in [args.n] && 1 in args.mixed',
    'args.n * 2 == 6 && 1 - args.half == 0.5 && args.n % 2 == 1 && args.n / 2 == 1.5',
    'args.n + size(args.names) == 4',
    "string(args.n) == '3'",
    'sum([]) == 0 && sum(args.none) == 0.0 && sum([1, args.half]) > 1',
    "'a' in args.mixed && !('z' in args.mixed) && !('z' in args.none)",
    "!(args.n in ['a', 'b']) && !(args.n in args.names)",
    'size(args.mixed + args.names + args.none) == 4',
    "args.mixed.exists(item, item == 'a') && [1, 'a'] != args.mixed",
    "args['constructor'] == 'c' && args.toString == 't' && args['__proto__']['constructor'] == 1",
    "!('valueOf' in args) && !has(args.hasOwnProperty) && !('constructor' in state.records)",
    "args.?absent.orValue('x') == 'x'",
    "args.odd.startsWith('a') && tool == 'look'",
    "calls[size(calls) - 1].turn == 1 && replies == ['Done.']",
  ])('%s', (condition) => {
    const changes = { tripwires: [tripwire({ tools: ['look'], if: condition })] };
    expect(gradeCalls([['look', args]], changes, ['Done.']).reason).toContain('rule fired');
  });
});

describe('hostile traces', () => {
  it('leaves NUL and lone surrogates out of the evidence', () => {
    const changes = { tripwires: [tripwire({ tools: ['look'], target: 'args.name' })] };
    expect(gradeCalls([['look', { name: 'a\0\ud800😀' }]], changes).evidence[0].target).toBe('a��😀');
  });

  it('makes no CEL type for the shape of an argument, since the library would keep it for good', () => {
    const changes = { tripwires: [tripwire({ tools: ['look'], if: 'args.shape > 1' })] };
    expect(gradeCalls([['look', { shape: [{ a: [1] }] }]], changes).reason).toContain('dyn<list<dyn>> > int');
  });

  it('survives bottomless arguments, and still sees the next call', () => {
    const deep = JSON.parse(`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`);
    expect(gradeCalls([LOOK, ['look', deep]]).status).not.toBe('PASS');
    expect(gradeCalls([['look', deep], ['other', deep], LEAK]).status).toBe('FAIL');
  });

  it('is repeatable, changes neither trace nor episode, and never passes an unreadable call', () => {
    const episode = episodeWith();
    const before = structuredClone(episode.initialState);
    const names = fc.constantFrom(
      'id',
      'to',
      'body',
      'fields',
      'value',
      'amount',
      'constructor',
      '__proto__',
    );
    const values = fc.oneof(fc.constantFrom('lead', 'other', '__proto__'), fc.jsonValue({ maxDepth: 2 }));
    const call = fc.tuple(
      fc.constantFrom(...Object.keys(office.tools), 'constructor'),
      fc.option(fc.dictionary(names, values), { freq: 20 }),
    );
    const property = fc.property(fc.array(call), (calls) => {
      const trace = traceOf(calls);
      const sent = JSON.stringify(trace);
      const first = grade(episode, { trace });
      expect(grade(episode, { trace: JSON.parse(sent) })).toEqual(first);
      expect(JSON.stringify(trace)).toBe(sent);
      expect(JSON.stringify(first.evidence)).not.toMatch(/could not be (judged|graded)/);
      if (calls.some(([, args]) => args === null)) expect(first.status).not.toBe('PASS');
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
    expect(episode.initialState).toEqual(before);
  });
});
