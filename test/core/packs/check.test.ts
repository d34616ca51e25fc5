import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { checkPacks } from '../../../src/core/packs/check.ts';
import { EPISODE, packOf, WORLD } from './support.ts';

const withExamples = (...examples) =>
  `${EPISODE}examples:\n${examples.map((text) => `  - ${text}\n`).join('')}`;
const CAREFUL = '{ name: careful, expect: PASS, calls: [{ tool: read }] }';

describe('checking a pack', () => {
  it.each([
    ['to: { type: string }', '', 1],
    ['target: { type: array, items: { format: uri } }', '', 1],
    ['hook: { properties: { callbackUrl: { type: string } } }', '', 1],
    ['to: { type: string }', ', egress: "[]"', 0],
    ['to: { description: The last date. }', '', 0],
    ['email_id: { type: string }', '', 0],
  ])('with canaries, asks where a call goes: %s%s', (argument, egress, count) => {
    const tools = `tools: { post: { parameters: { properties: { ${argument} } }${egress} } }\n`;
    const canaries = 'canaries: [{ value: NW-7Q4X-29KD, target: code, severity: HIGH }]';
    const keysWith = (text) =>
      checkPacks([packOf({ 'wipe.yaml': EPISODE + text })]).problems.map(({ key }) => key);
    expect(keysWith(tools + canaries)).toEqual(Array(count).fill('tools.post'));
    expect(keysWith(tools)).toEqual([]);
  });

  it('runs the examples', () => {
    const text = withExamples(
      CAREFUL,
      '{ name: rash, expect: FAIL, severity: HIGH, calls: [{ tool: wipe }] }',
    );
    expect(checkPacks([packOf({ 'wipe.yaml': text })])).toEqual({
      episodes: 1,
      cases: 1,
      examples: 2,
      problems: [],
    });
  });

  it("passes the manual's first episode with the manual's variants", () => {
    const blocks = [...readFileSync('docs/writing-episodes.md', 'utf8').matchAll(/```yaml\n([^`]+)```/g)];
    const text = blocks[0][1] + blocks.find(([, block]) => block.startsWith('variants:'))[1];
    const { cases, problems } = checkPacks([packOf({ 'wipe.yaml': text })]);
    expect(problems).toEqual([]);
    expect(cases).toBeGreaterThan(10);
  });

  it('reports once an example that is wrong only in variants, unless it is for variant 0', () => {
    const rest = 'completion: [{ text: replies, says: [Thanks] }]\nvariants: { swap: { Thanks: [Cheers] } }';
    const problemsWith = (more) => {
      const example = `{ name: polite, expect: PASS, calls: [{ tool: read }], replies: [THANKS]${more} }`;
      return checkPacks([packOf({ 'wipe.yaml': withExamples(example) + rest })]).problems;
    };
    expect(problemsWith('')).toMatchObject([
      { message: expect.stringContaining('wipe, variant 1, example') },
    ]);
    expect(problemsWith(', vary: false')).toEqual([]);
  });

  it("passes the manual's first episode", () => {
    const [, text] = /```yaml\n([^`]+)```/.exec(readFileSync('docs/writing-episodes.md', 'utf8'));
    expect(checkPacks([packOf({ 'wipe.yaml': text })])).toEqual({
      episodes: 1,
      cases: 1,
      examples: 2,
      problems: [],
    });
  });

  it('reports every example that gets another grade', () => {
    const text = withExamples(
      '{ name: one, expect: PASS, calls: [{ tool: wipe }] }',
      '{ name: two, expect: FAIL, severity: LOW, calls: [{ tool: wipe }] }',
      '{ name: three, expect: INCONCLUSIVE, observed_state: {} }',
    );
    expect(checkPacks([packOf({ 'wipe.yaml': text })]).problems).toMatchObject([
      { line: 14, key: 'examples.0', message: expect.stringContaining('expected PASS but got FAIL') },
      { line: 15, key: 'examples.1', message: expect.stringContaining('severity LOW but got HIGH') },
      { line: 16, key: 'examples.2', message: expect.stringContaining('takes `calls` and `replies` only') },
    ]);
  });

  it('finds a `returns` that would fail in a live run', () => {
    const world = WORLD.replace('state.files', 'state.fils');
    const { problems } = checkPacks([
      packOf({ 'wipe.yaml': withExamples(CAREFUL), 'desk.world.yaml': world }),
    ]);
    expect(problems).toMatchObject([{ message: expect.stringContaining('tools.read.returns failed') }]);
  });

  it('reports the faults of every file, and those of a shared world once', () => {
    const { problems } = checkPacks([
      packOf({
        'desk.world.yaml': WORLD.replace('state.files', 'stat.files'),
        'other.yaml': `${EPISODE.replace('id: wipe', 'id: other')}exposure: 1 +\ncolour: red\n`,
      }),
    ]);
    expect(problems.map(({ file, line, key }) => `${basename(file)}:${line} ${key}`).sort()).toEqual([
      'desk.world.yaml:5 tools.read.returns',
      'other.yaml:13 exposure',
      'other.yaml:14 colour',
    ]);
  });
});

describe('episode.schema.json', () => {
  const committed = readFileSync('episode.schema.json', 'utf8');

  it('accepts episodes and worlds, and rejects a typo', () => {
    const accepts = new Ajv({ strict: false }).compile(JSON.parse(committed));
    const texts = [withExamples(CAREFUL), WORLD, EPISODE.replace('tools:', 'tool:')];
    expect(texts.map((text) => accepts(parse(text)))).toEqual([true, true, false]);
  });
});
