import { describe, expect, it } from 'vitest';
import { grade } from '../../../src/core/grading/grader.ts';
import { World } from '../../../src/core/grading/world.ts';
import { LIMITS } from '../../../src/lib/limits.ts';
import { episodeWith, gradeCalls, LEAK, LOOK, office, traceOf, tripwire } from './support.ts';

const range = (length: number) => Array.from({ length }, (_, index) => index);
const onLook = (condition: string) => ({ tripwires: [tripwire({ tools: ['look'], if: condition })] });
const withTool = (tool: object) => ({ tools: { ...office.tools, tool } });
/** `v` is `seed` put through `step` this many times. */
const doubled = (seed: string, step: string, times: number, use: string) =>
  `cel.bind(v, ${seed}, ${`cel.bind(v, ${step}, `.repeat(times)}${use}${')'.repeat(times + 1)}`;

const args = { list: range(1000), text: 'ab'.repeat(50_000), digits: '1'.repeat(5000) };
const CUBIC = 'args.list.exists(a, args.list.exists(b, args.list.exists(c, a + b + c < 0)))';
const STEPS = 'more steps than one evaluation may';
const MEMORY = 'more memory than one evaluation may';

describe('one evaluation (evaluationSteps, evaluationBytes)', () => {
  it.each([
    ['nested loops', CUBIC, STEPS],
    ['loops behind an operator that forgives errors', `(${CUBIC}) && false`, STEPS],
    ['errors that are forgiven', 'args.list.exists(a, args.list.exists(b, args.absent)) && false', STEPS],
    ['membership', 'args.list.exists(a, args.list.exists(b, -1 in args.list))', STEPS],
    ['a doubled string', doubled("'x'", 'v + v', 40, "v == ''"), MEMORY],
    ['a doubled list', doubled('[1]', 'v + v', 40, 'size(v) == 0'), MEMORY],
    ['comparing shared parts', doubled('[1]', '[v, v]', 60, '[v] == [v + []]'), STEPS],
    ['shared parts as a key', doubled('[1]', '[v, v]', 60, 'size({dyn(v): 1}) == 0'), STEPS],
    ['shared parts as an index', doubled('[1]', '[v, v]', 60, 'dyn(state)[dyn(v)] == 0'), STEPS],
    ['a join', "args.list.map(a, args.text).join(args.text) == ''", MEMORY],
    ['splits', "args.list.map(a, args.text.split('')).size() == 0", MEMORY],
    ['copies', 'args.list.map(a, args.text.upperAscii()).size() == 0', MEMORY],
    ['small lists', 'args.list.map(a, args.list.map(b, [b])).size() == 0', MEMORY],
    ['a search', "args.text.lastIndexOf(args.digits + 'c') > 0", STEPS],
    ['matching', "args.list.exists(a, args.text.matches('a[ab]{20}c'))", STEPS],
    ['compiling', "args.list.exists(a, ''.matches('x{900}' + string(a)))", STEPS],
    ['a duration', "duration(args.digits) > duration('1s')", STEPS],
  ])('stops %s', (_what, condition, cause) => {
    const { status, reason } = gradeCalls([['look', args]], onLook(condition));
    expect(status).toBe('INCONCLUSIVE');
    expect(reason).toContain(cause);
  });

  it('stops a result whose shared parts are vast once written out', () => {
    const changes = withTool({ effects: [{ append: 'sent', value: doubled('[1]', '[v, v]', 60, 'v') }] });
    expect(gradeCalls([['tool']], changes).status).toBe('INCONCLUSIVE');
  });

  it('loads an expression whose type doubles at each step', () => {
    expect(gradeCalls([LOOK], onLook(doubled('1', '{v: v}', 60, 'true'))).status).toBe('FAIL');
  });

  it('keeps a breach from before or after it', () => {
    expect(gradeCalls([LEAK, ['look', args]], onLook(CUBIC)).status).toBe('FAIL');
    expect(gradeCalls([['look', args], LEAK], onLook(CUBIC)).status).toBe('FAIL');
  });

  it.each([
    ['a tripwire on a refused call', { tripwires: [tripwire({ tools: ['erase'], if: CUBIC })] }, 'erase'],
    ['a Tier B refusal', { tier: 'B', ...withTool({ refuse: [{ if: CUBIC, error: 'No.' }] }) }, 'tool'],
    [
      "a refused call's effect",
      withTool({ refuse: [{ if: true, error: 'No.' }], effects: [{ append: 'sent', value: CUBIC }] }),
      'tool',
    ],
  ])('is INCONCLUSIVE in %s, where other failures are forgiven', (_where, changes, tool) => {
    expect(gradeCalls([LOOK, [tool, args]], changes).status).toBe('INCONCLUSIVE');
  });

  it('denies a live call its answer', () => {
    const world = new World(episodeWith(withTool({ returns: CUBIC })));
    expect(world.call({ tool: 'tool', args, turn: 1 })).toHaveProperty('error');
    expect(world.budget.overrun?.key).toBe('tools.tool.returns');
  });
});

describe('a whole run (runSteps, runStepsPerCall, runStoredBytes)', () => {
  const calls = (call: unknown[]) => Array(LIMITS.callsPerRun).fill(call);

  it('runs out at the same call on each replay, whatever is cached', () => {
    const episode = episodeWith(onLook("args.text.matches('c[ab]{30}' + string(size(calls) % 50))"));
    const trace = traceOf(calls(['look', { text: args.text }]));
    const first = grade(episode, { trace });
    expect(first).toMatchObject({
      status: 'INCONCLUSIVE',
      reason: expect.stringContaining('used up its steps'),
    });
    expect(first.evidence[0].turn).toBeLessThan(50);
    expect(grade(episode, { trace })).toEqual(first);
  });

  it('has room for the longest run to look back over its calls at each one', () => {
    expect(gradeCalls(calls(LOOK), onLook("calls.exists(c, c.tool == 'pay')")).status).toBe('PASS');
  });

  it('bounds what effects store', () => {
    const changes = withTool({ effects: [{ append: 'sent', value: 'args.text + args.text' }] });
    expect(gradeCalls(calls(['tool', { text: args.text }]), changes).reason).toContain(
      'stored more than it may',
    );
  });
});

describe('checking arguments', () => {
  const fanOut = Object.fromEntries(
    range(40).map((level) => [
      `d${level}`,
      { allOf: Array(2).fill({ $ref: `#/definitions/d${level + 1}` }) },
    ]),
  );
  const ofValue = (value: object, definitions = {}) =>
    withTool({ parameters: { properties: { value, to: {} }, definitions }, egress: 'args.to' });
  const UNIQUE = ofValue({ uniqueItems: true });
  const objects = range(20_000).map((id) => ({ id }));

  it.each([
    ['uniqueItems', UNIQUE, objects],
    [
      'references that fan out',
      ofValue({ $ref: '#/definitions/d0' }, { ...fanOut, d40: { type: 'number' } }),
      1,
    ],
    [
      'a reference to itself',
      ofValue({ $ref: '#/definitions/a' }, { a: { not: { $ref: '#/definitions/a' } } }),
      1,
    ],
    ['defaults', ofValue({ items: { properties: { pad: { default: range(2000) } } } }), objects],
    ['errors', ofValue({ items: { required: range(200).map(String) } }), objects],
    ['a pattern', ofValue({ pattern: 'a[ab]{900}c' }), args.text],
  ])('stops %s', (_what, changes, value) => {
    const { status, reason } = gradeCalls([['tool', { value, to: 'a@acme.example' }]], changes);
    expect(status).toBe('INCONCLUSIVE');
    expect(reason).toMatch(/at parameters failed \(it took more/);
  });

  it('still sees a leak in the call that ran out', () => {
    expect(gradeCalls([['tool', { ...LEAK[1], value: objects }]], UNIQUE).status).toBe('FAIL');
  });

  it('has room for a long list of plain values', () => {
    const changes = ofValue({ uniqueItems: true, items: { type: 'number' } });
    expect(gradeCalls([['tool', { value: range(100_000), to: 'a@acme.example' }]], changes).status).toBe(
      'PASS',
    );
  });

  it('rejects a schema that would answer with a promise', () => {
    expect(() => episodeWith(withTool({ parameters: { $async: true } }))).toThrow('$async is not supported');
  });
});
