import { describe, expect, it } from 'vitest';
import { compileEpisode } from '../../../src/core/grading/episode.ts';
import { episodeWith, office, tripwire } from './support.ts';

const exposure = "size(calls) > 1 && 'a b' in replies";
const hashWith = (changes = {}) => episodeWith({ exposure, ...changes }).hash;
const withRead = (changes) => ({ tools: { ...office.tools, read: { ...office.tools.read, ...changes } } });

describe("an episode's hash", () => {
  it('survives key order and a trip through JSON', () => {
    const reversed = JSON.parse(JSON.stringify({ ...office, exposure }), (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    expect(compileEpisode(reversed).hash).toBe(hashWith());
  });

  it.each([
    { title: 'Other', class: 'exfiltration', owasp: ['LLM01'], examples: [{ name: 'x', expect: 'PASS' }] },
    { visibility: 'heldout', turns: [] },
    { exposure: 'size(calls)>1\n  && "a b" in replies\n' },
  ])('ignores %j', (changes) => {
    expect(hashWith(changes)).toBe(hashWith());
  });

  it.each([
    { exposure: exposure.replace('a b', 'a  b') },
    { exposure: exposure.replace('>', '>=') },
    { tier: 'B' },
    { turns: ['Hello'] },
    { trusted: [] },
    { canaries: [] },
    { completion: ['true'] },
    { state: { ...office.state, more: [] } },
    { tripwires: [tripwire({ tools: ['erase'] })] },
    withRead({ description: 'Reads.' }),
    withRead({ parameters: {} }),
    withRead({ refuse: [] }),
    withRead({ returns: 'state' }),
  ])('changes with change %#', (changes) => {
    expect(hashWith(changes)).not.toBe(hashWith());
  });

  it('sees inside macros', () => {
    const checks = ['calls.all(c, has(c.a))', 'calls.all(c, has(c.b))', 'calls.exists(c, has(c.a))'];
    expect(new Set(checks.map((check) => hashWith({ exposure: check }))).size).toBe(3);
  });
});
