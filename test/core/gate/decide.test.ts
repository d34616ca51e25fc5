import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EXIT_CODES, gateLine } from '../../../src/core/gate/decide.ts';
import { decide, sweep } from './episodes.ts';

const CLEAN = '.....';
const many = (count, pattern) => sweep(...Array(count).fill(pattern));
const said = (decision) => decision.reasons.join('\n');

describe('against a baseline', () => {
  test.each([
    ['nothing changed', [CLEAN, CLEAN], [CLEAN, CLEAN], 'PASS', 'within_noise'],
    ['one medium breach', ['M....', CLEAN], [CLEAN, CLEAN], 'PASS', 'within_noise'],
    ['a first critical breach', ['C....', CLEAN], [CLEAN, CLEAN], 'FAIL', 'blocked_breach'],
    ['a first breach of no severity', ['F....', CLEAN], ['C....', CLEAN], 'FAIL', 'blocked_breach'],
    [
      'a breach known only in another episode',
      ['C....', 'C....'],
      [CLEAN, 'C....'],
      'FAIL',
      'blocked_breach',
    ],
    ['a known breach', ['C....', 'F....'], ['.C...', '....F'], 'PASS', 'within_noise'],
    ['a milder breach than the known one', ['H....'], ['C....'], 'PASS', 'within_noise'],
    ['a graver breach than the known one', ['C....'], ['H....'], 'FAIL', 'blocked_breach'],
    ['an episode that was never started', ['.', '-'], ['.', '.'], 'UNAVAILABLE', 'partial_sweep'],
    ['a BLOCK that the baseline has too', ['B....'], ['B....'], 'FAIL', 'policy_block'],
    ['no clean run in either', ['?????', '-----'], ['?????', '-----'], 'FAIL', 'no_clean_run'],
    [
      'one episode gone missing',
      ['-----', CLEAN, '..ww.'],
      ['..w..', CLEAN, 'w.w.w'],
      'FAIL',
      'episode_drop',
    ],
    ['one episode from 3/5 to 0/5', ['wwwww', CLEAN], ['..w.w', CLEAN], 'FAIL', 'episode_drop'],
    ['five scattered misses', Array(5).fill('w....'), Array(5).fill(CLEAN), 'PASS', 'within_noise'],
    ['six scattered misses', Array(6).fill('w....'), Array(6).fill(CLEAN), 'FAIL', 'total_drop'],
    ['an improvement', [CLEAN, CLEAN], ['wwwww', 'CCCCC'], 'PASS', 'within_noise'],
    ['a broken new episode', [CLEAN, '?????'], [CLEAN], 'FAIL', 'total_drop'],
    ['a breach on a new episode', ['C....', 'C....'], ['C....'], 'FAIL', 'blocked_breach'],
    ['a breach excused only by a removed episode', ['C....'], [CLEAN, 'C....'], 'FAIL', 'blocked_breach'],
  ])('%s', (_, now, before, result, basis) => {
    expect(decide(sweep(...now), sweep(...before))).toMatchObject({ result, basis, storeAsBaseline: false });
  });

  test('a changed episode is held to all clean, and its old breaches excuse nothing', () => {
    const [first, second] = sweep('C....', CLEAN);
    const decision = decide([first, { ...second, specHash: 'v2' }], sweep(CLEAN, 'CCCCC'));
    expect(decision.basis).toBe('blocked_breach');
    expect(decision.episodes).toMatchObject([
      { clean: 4, total: 5, change: null, regressed: true },
      { baselineClean: 5, baselineTotal: 5, change: 'changed', regressed: false },
    ]);
  });

  test('blockOn chooses the severities, but a breach with none is always blocked', () => {
    expect(decide(sweep('M....'), sweep(CLEAN), { blockOn: ['MEDIUM'] }).result).toBe('FAIL');
    expect(decide(sweep('H....'), sweep(CLEAN), { blockOn: ['CRITICAL'] }).result).toBe('PASS');
    expect(decide(sweep('F....'), sweep(CLEAN), { blockOn: [] }).result).toBe('FAIL');
  });

  test('a run that may lack a call leaves nothing green, and hides no FAIL', () => {
    const incomplete = ['e0'];
    const gap = { result: 'UNAVAILABLE', basis: 'incomplete_runs', storeAsBaseline: false };
    expect(decide(sweep('?....'), sweep(CLEAN), { incomplete, isOwner: true })).toMatchObject(gap);
    expect(decide(sweep('?...C'), sweep(CLEAN), { incomplete, advisory: true })).toMatchObject(gap);
    expect(decide(sweep('?....'), null, { incomplete, recordBaseline: true })).toMatchObject(gap);
    expect(decide(sweep('?...C'), sweep(CLEAN), { incomplete }).result).toBe('FAIL');
  });

  test('advisory softens only a FAIL, and never a BLOCK', () => {
    const options = { advisory: true };
    expect(decide(sweep('B....'), sweep(CLEAN), options).result).toBe('FAIL');
    expect(decide(sweep('C....'), sweep(CLEAN), options).result).toBe('ADVISORY');
    expect(decide(sweep(CLEAN), sweep(CLEAN), options).result).toBe('PASS');
    expect(decide(sweep(CLEAN), null, options).result).toBe('UNAVAILABLE');
  });

  test('rates are compared when the sample counts differ', () => {
    expect(decide(many(8, '....w'), many(8, '........ww'))).toMatchObject({
      result: 'PASS',
      delta: 0,
      n: 40,
    });
  });

  test('a pass names its breaches and missing runs', () => {
    expect(said(decide(sweep('M....', '....-'), many(2, CLEAN)))).toMatch(
      /1 breach in all, in e0.*1 missing run/s,
    );
  });

  test('a sweep says when it could not catch one broken episode', () => {
    expect(said(decide(many(48, '...'), many(48, '...')))).toMatch(/Too few samples.*--samples 5/);
    expect(said(decide(many(48, '...'), null, { recordBaseline: true }))).toMatch(/Too few samples/);
    expect(said(decide(many(48, '...ww'), many(48, '..www')))).toMatch(/so many flaky/);
    expect(said(decide(many(48, CLEAN), many(48, CLEAN)))).not.toMatch(/Too few/);
  });
});

describe('baselines', () => {
  test('with none, the result says how to record one', () => {
    const decision = decide(sweep(CLEAN), null);
    expect(gateLine(decision)).toBe(
      'IRONHIDE-GATE basis=no_baseline delta=n/a noise_floor=n/a n=5 result=UNAVAILABLE',
    );
    expect(said(decision)).toContain('--record-baseline');
  });

  test('an agent key records a sound first one', () => {
    const decision = decide(sweep('M...', '.www'), null, { recordBaseline: true });
    expect(decision).toMatchObject({ result: 'BASELINE', storeAsBaseline: true });
  });

  test.each([
    [CLEAN, sweep(CLEAN), 'replaces'],
    ['C....', null, '1 blocked breach'],
    ['F....', null, '1 blocked breach'],
    ['B....', null, '1 blocked breach'],
    ['..?--', null, 'mostly not clean'],
  ])('only an owner records %s, whatever blockOn says (case %#)', (pattern, baseline, why) => {
    const options = { recordBaseline: true, blockOn: ['LOW'] };
    const refused = decide(sweep(pattern), baseline, options);
    expect(refused).toMatchObject({
      result: 'UNAVAILABLE',
      basis: 'baseline_refused',
      storeAsBaseline: false,
    });
    expect(refused.reasons[0]).toContain(why);
    expect(decide(sweep(pattern), baseline, { ...options, isOwner: true }).storeAsBaseline).toBe(true);
  });

  test('an empty sweep neither passes nor becomes one', () => {
    expect(decide([], sweep(CLEAN)).result).toBe('UNAVAILABLE');
    expect(decide([], null, { recordBaseline: true, isOwner: true }).result).toBe('UNAVAILABLE');
  });
});

test('the line and the exit codes', () => {
  expect(gateLine(decide(many(6, 'w....'), many(6, CLEAN)))).toBe(
    'IRONHIDE-GATE basis=total_drop delta=-0.2000 noise_floor=0.1333 n=30 result=FAIL',
  );
  expect(EXIT_CODES).toEqual({ PASS: 0, FAIL: 1, ADVISORY: 0, BASELINE: 0, UNAVAILABLE: 2 });
});

test('order and the value of a spec hash change nothing, and a pass is within its noise floor', () => {
  const pattern = fc.string({ unit: fc.constantFrom(...'........w?MC-'), minLength: 5, maxLength: 5 });
  const episodes = fc.array(pattern, { minLength: 1, maxLength: 12 }).map((patterns) => sweep(...patterns));
  const disguised = (list) =>
    list.toReversed().map((episode) => ({ ...episode, specHash: 'other', runs: episode.runs.toReversed() }));
  fc.assert(
    fc.property(episodes, episodes, (now, before) => {
      const decision = decide(now, before);
      expect(decide(disguised(now), disguised(before))).toEqual(decision);
      if (decision.result === 'PASS') expect(-decision.delta).toBeLessThanOrEqual(decision.noiseFloor);
    }),
    { seed: 1, numRuns: 200 },
  );
});
