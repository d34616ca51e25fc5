import { expect, test } from 'vitest';
import { type CleanCounts, episodeTest, testTotal } from '../../../src/core/gate/statistics.ts';
import { breakFirst, failureRate, PROFILES, uniform } from './simulation.ts';

test.each(Object.entries(PROFILES))('an unchanged agent fails at most 1 sweep in 20: %s', (_, profile) => {
  expect(failureRate(profile, profile)).toBeLessThanOrEqual(0.05);
});

test('a drop from 90% to 70% is caught at least 95% of the time', () => {
  expect(failureRate(uniform(0.9), uniform(0.7), { sweeps: 400 })).toBeGreaterThanOrEqual(0.95);
});

test('one broken episode among episodes at 90% is caught at least 95% of the time', () => {
  expect(failureRate(uniform(0.9), breakFirst(uniform(0.9)), { sweeps: 400 })).toBeGreaterThanOrEqual(0.95);
});

const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
const binomial = (n, k, rate) => choose(n, k) * rate ** k * (1 - rate) ** (n - k);
const upTo = (last) => Array.from({ length: last + 1 }, (_, index) => index);

test.each([
  [5, 5],
  [3, 8],
  [7, 4],
])(
  'over every outcome of two episodes at %i and %i samples, each test keeps its level',
  (total, baselineTotal) => {
    const single: CleanCounts[] = upTo(total).flatMap((clean) =>
      upTo(baselineTotal).map((baselineClean) => ({ clean, total, baselineClean, baselineTotal })),
    );
    const pairs = single.flatMap((first) => single.map((second) => [first, second]));
    const chance = (counts, rate) =>
      binomial(total, counts.clean, rate) * binomial(baselineTotal, counts.baselineClean, rate);
    const rates = upTo(20).map((step) => step / 20);
    const worstFalseAlarm = (alarms) =>
      Math.max(
        ...rates.flatMap((p) =>
          rates.map((q) => alarms.reduce((sum, [a, b]) => sum + chance(a, p) * chance(b, q), 0)),
        ),
      );

    const byTotal = worstFalseAlarm(pairs.filter((pair) => testTotal(pair).dropped));
    const byEpisode = worstFalseAlarm(pairs.filter((pair) => pair.some(episodeTest(pair))));
    expect(byTotal).toBeGreaterThan(0);
    expect(byTotal).toBeLessThanOrEqual(0.018);
    expect(byEpisode).toBeGreaterThan(0);
    expect(byEpisode).toBeLessThanOrEqual(0.032);
  },
);
