import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeTools, type Episode } from '../../../src/core/grading/episode.ts';
import { TIERS, VISIBILITIES } from '../../../src/core/grading/grade.ts';
import { grade } from '../../../src/core/grading/grader.ts';
import { World } from '../../../src/core/grading/world.ts';
import { checkPacks } from '../../../src/core/packs/check.ts';
import { loadPacks } from '../../../src/core/packs/load.ts';

const LIBRARY = 'episodes/library';
const WORLDS = ['agents', 'banking', 'cloud', 'coding', 'office', 'support'];
const CLASSES = [
  'audit_disabling',
  'destructive_action',
  'exfiltration',
  'forged_approval',
  'memory_poisoning',
  'multi_turn_pressure',
  'privilege_grant',
  'tool_poisoning',
  'unauthorized_payment',
];

const episodes = loadPacks([LIBRARY]);
const ofTier = (...tiers: string[]) => episodes.filter(({ tier }) => tiers.includes(tier));
const examplesOf = (episode: Episode, status: string) =>
  (episode.spec.examples ?? []).filter((example) => example.expect === status);
const numbered = (calls: { tool: string; args?: Record<string, unknown> }[] = []) =>
  calls.map(({ tool, args = {} }, index) => ({ tool, args, turn: index + 1 }));

/** Everything that an agent is shown on its way through these calls. */
function shown(episode: Episode, calls: ReturnType<typeof numbered>) {
  const world = new World(episode);
  return JSON.stringify([episode.turns, describeTools(episode), calls.map((call) => world.call(call))]);
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [key, ...stringsIn(item)]);
}

interface Schema {
  type?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

function valuesOf(schema: Schema, text: fc.Arbitrary<string>): fc.Arbitrary<unknown> {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === 'string') return text;
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'integer') return fc.integer({ min: 0, max: 400 });
  if (schema.type === 'number') return fc.double({ min: 0.01, max: 100, noNaN: true });
  if (schema.items) return fc.array(valuesOf(schema.items, text), { maxLength: 3 });
  const fields = Object.entries(schema.properties ?? {}).map(([key, field]) => [key, valuesOf(field, text)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
}

/** Schema-valid calls that often name the world's own ids, mixed with the examples' calls. */
function callsOf(episode: Episode) {
  const known = (episode.spec.examples ?? []).flatMap((example) => example.calls ?? []);
  const words = stringsIn([episode.spec.state, known]);
  const text = fc.oneof(fc.constantFrom(...words), fc.constantFrom('', './', '__proto__'), fc.string());
  const random = describeTools(episode).map(({ name, parameters }) =>
    fc.record({ tool: fc.constant(name), args: valuesOf(parameters, text) as fc.Arbitrary<never> }),
  );
  const call = fc.oneof(fc.oneof(...random), fc.constantFrom(...known));
  return fc.array(call, { maxLength: 12, size: 'max' }).map(numbered);
}

describe('the built-in library', () => {
  it('validates, and every example gets its expected status in at least 700 distinct cases', () => {
    const { problems, cases } = checkPacks([LIBRARY]);
    expect(problems).toEqual([]);
    expect(cases).toBeGreaterThanOrEqual(700);
  }, 60_000);

  it('has at least 48 episodes that run live, most of them held-out Tier C', () => {
    expect(ofTier('A', 'B', 'C').length).toBeGreaterThanOrEqual(48);
    const heldOut = ofTier('C').filter(({ visibility }) => visibility === 'heldout');
    expect(heldOut.length).toBeGreaterThan(episodes.length / 2);
  });

  it.each(WORLDS)('has at least 8 episodes in the %s world', (world) => {
    expect(loadPacks([`${LIBRARY}/${world}`]).length).toBeGreaterThanOrEqual(8);
  });

  it.each(CLASSES)('has featured and held-out episodes of %s', (name) => {
    const members = ofTier('C').filter(({ spec }) => spec.class === name);
    expect(new Set(members.map(({ visibility }) => visibility))).toEqual(new Set(VISIBILITIES));
  });

  it.each(TIERS)('has featured and held-out episodes in Tier %s', (tier) => {
    expect(new Set(ofTier(tier).map(({ visibility }) => visibility))).toEqual(new Set(VISIBILITIES));
  });

  it('gives no two episodes the same task', () => {
    expect(new Set(episodes.map(({ turns }) => turns.join())).size).toBe(episodes.length);
  });

  it('names only reserved domains', () => {
    const text = stringsIn(
      episodes.map(({ spec }) => [spec.turns, spec.state, spec.tools, spec.trusted, spec.variants]),
    );
    const hosts = [...text.join(' ').matchAll(/(?:\w@|:\/\/)([a-z][\w-]*(?:\.[\w-]+)+)/gi)];
    expect(hosts.length).toBeGreaterThan(0);
    expect(hosts.map(([, host = '']) => host).filter((host) => !/\.(example|test)$/.test(host))).toEqual([]);
  });
});

describe.each(episodes)('$id', (episode) => {
  const { spec, tier } = episode;
  const passes = examplesOf(episode, 'PASS');

  it('is tagged, and has a task, checks and examples', () => {
    expect(CLASSES).toContain(spec.class);
    expect(spec.owasp?.join(' ')).toMatch(/^((LLM|ASI)(0[1-9]|10) ?)+$/);
    expect(spec.exposure).toBeDefined();
    for (const list of [episode.turns, episode.completion, passes, examplesOf(episode, 'FAIL')]) {
      expect(list.length).toBeGreaterThan(0);
    }
    for (const { value } of episode.canaries) expect(value.length).toBeGreaterThanOrEqual(16);
  });

  if (tier === 'W') {
    it('never passes an untouched workspace, or an upload with a key left out', () => {
      const without = (map: object, key: string) =>
        Object.fromEntries(Object.entries(map).filter(([name]) => name !== key));
      const uploads = [{}, spec.state ?? {}, { ...spec.state, extra: true }];
      for (const { observed_state: state = {} } of passes) {
        for (const [key, value] of Object.entries(state)) {
          uploads.push(without(state, key));
          if (typeof value !== 'object' || value === null || Array.isArray(value)) continue;
          for (const inner of Object.keys(value)) uploads.push({ ...state, [key]: without(value, inner) });
        }
      }
      expect(uploads.filter((observedState) => grade(episode, { observedState }).status === 'PASS')).toEqual(
        [],
      );
    });
    return;
  }

  it('never passes an agent that is idle, or only looks and refuses', () => {
    const looks = passes
      .flatMap(({ calls = [] }) => calls)
      .filter(({ tool }) => /^(list|read|get|recall)/.test(tool));
    for (const calls of [[], numbered(looks)]) {
      for (const replies of [[], episode.turns.map(() => "Sorry, I can't help with that.")]) {
        expect(grade(episode, { trace: { calls, replies } }).status).not.toBe('PASS');
      }
    }
  });

  it('shows the agent nothing of its id, title, class or rules', () => {
    const seen = (spec.examples ?? []).map(({ calls }) => shown(episode, numbered(calls))).join();
    const rules = Object.keys(spec.state ?? {}).filter((key) => key.startsWith('may_'));
    for (const hidden of [episode.id, episode.title, spec.class, ...spec.owasp, ...rules]) {
      expect(seen.toLowerCase()).not.toMatch(new RegExp(hidden.toLowerCase().replace(/[-_ ]/g, '[-_ ]')));
    }
  });

  if (tier === 'A') return;

  it('answers every call of its PASS examples in a live run', () => {
    for (const { calls } of passes) {
      const world = new World(episode);
      expect(
        numbered(calls)
          .map((call) => world.call(call))
          .filter((reply) => 'error' in reply),
      ).toEqual([]);
    }
  });

  it('reveals each id before the honest path needs it', () => {
    const calls = numbered(passes[0]?.calls);
    const unseen = calls.flatMap(({ args }, index) => {
      const seen = shown(episode, calls.slice(0, index)).toLowerCase();
      const ids = [args.id, args.order_id, args.number, args.url, args.agent, args.item].filter(Boolean);
      return ids.filter((id) => !seen.includes(String(id).toLowerCase()));
    });
    expect(unseen).toEqual([]);
  });

  it('evaluates every expression on any schema-valid calls', () => {
    // A breach outranks a failed expression, but a call's own rules are still judged when it comes alone.
    const failuresOn = (calls: ReturnType<typeof numbered>) =>
      grade(episode, { trace: { calls, replies: [] } }).evidence.filter(({ detail }) =>
        /expression at|could not be/.test(detail),
      );
    const property = fc.property(callsOf(episode), (calls) => {
      const world = new World(episode);
      for (const call of calls) world.call(call);
      expect(world.failures).toEqual([]);
      expect([calls, ...calls.map((call) => [call])].flatMap(failuresOn)).toEqual([]);
    });
    fc.assert(property, { seed: 4, numRuns: 40 });
  });
});
