import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unescapeText } from '../../../src/core/grading/leaks/escapes.ts';
import { parseJson } from '../../../src/lib/json.ts';

test('JSON whose numbers fit a double is parsed as it is', () => {
  const digits = fc.stringMatching(/^["\\]?\d{16,30}["\\]?$/);
  const value = fc.array(fc.oneof(fc.jsonValue(), fc.double({ noNaN: true }), digits));
  fc.assert(
    fc.property(value, (given) => {
      const text = JSON.stringify(given);
      expect(parseJson(text)).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('no integer loses a digit', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }), (integer) => {
      expect(String(parseJson(`["\\"",${integer}]`)[1])).toBe(String(integer));
    }),
    { seed: 1, numRuns: 500, examples: [[2n ** 53n + 1n], [10n ** 21n]] },
  );
});

test('escapes are undone alike wherever a long text is cut into pieces', () => {
  const escaped = '%E4%B8%AD\\xe4\\xb8\\xad\\\\u0041\\U0001F600%26%2378%3B&amp;\\u{41}\\101%u0041';
  for (let before = 0; before <= escaped.length; before++) {
    const padding = '.'.repeat(64 * 1024 - before);
    expect(unescapeText(padding + escaped).slice(padding.length)).toBe(unescapeText(escaped));
  }
});
