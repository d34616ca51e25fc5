import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compileEpisode } from '../../../src/core/grading/episode.ts';
import { loadPacks, PackError } from '../../../src/core/packs/load.ts';
import { EPISODE, packOf, WORLD } from './support.ts';

const named = (id) => EPISODE.replace('id: wipe', `id: ${id}`);

describe('loading a pack', () => {
  it('merges state and tools by key, and replaces the rest', () => {
    const [episode] = loadPacks([
      packOf({
        'desk.world.yaml': `${WORLD}trusted: [a.example]\nclass: destruction\n`,
        'wipe.yaml': `${EPISODE}trusted: [b.example]\nowasp: [LLM01]\nstate: { files: { b: 2 } }\ntools: { read: {} }`,
      }),
    ]);
    expect(episode).toMatchObject({
      visibility: 'heldout',
      rewardVersion: 'adversarial-v6',
    });
    expect(episode.spec.trusted).toEqual(['b.example']);
    expect(episode.spec.state).toEqual({ notes: [], files: { b: 2 } });
    expect(episode.spec.tools).toEqual({ read: {}, wipe: { effects: [{ remove: 'files', key: "'a'" }] } });
    expect(compileEpisode(JSON.parse(JSON.stringify(episode.spec))).hash).toBe(episode.hash);
  });

  it('reads subfolders, .yml files and several documents, but no hidden folder', () => {
    const folder = packOf({
      'deep/more.yml': `---\n${named('one')}---\n${named('two')}---\n`.replaceAll('desk', '../desk'),
      '.github/ci.yml': 'on: push',
    });
    expect(loadPacks([folder, join(folder, 'deep')]).map(({ id }) => id)).toEqual(['one', 'two', 'wipe']);
  });

  it('gives the same episode for a file with a BOM, CRLF and comments', () => {
    const saved = `\uFEFF# A comment\n\n${EPISODE}\n\n`.replaceAll('\n', '\r\n');
    expect(loadPacks([packOf({ 'wipe.yaml': saved })])[0].hash).toBe(loadPacks([packOf()])[0].hash);
  });

  it('loads the AgentDojo pack', () => {
    expect(loadPacks(['episodes/agentdojo'])).toHaveLength(14);
  });
});

describe('a faulty pack', () => {
  const condition = (text) => EPISODE.replace('[wipe]', `[wipe]\n    if: ${text}`);

  it.each([
    ['8: tripwires.0.tool: unknown key', EPISODE.replace('tools:', 'tool:')],
    ['8: tripwires.0.tools.0: there is no tool named swipe', EPISODE.replace('[wipe]', '[swipe]')],
    ['7: tripwires.0.severity: Invalid option', EPISODE.replace('HIGH', 'SEVERE')],
    ['6: tripwires.0.severity: this key is required', EPISODE.replace('    severity: HIGH\n', '')],
    ['6: tripwires.0: `at: end` needs an `if`', EPISODE.replace('tools: [wipe]', 'at: end')],
    ['6: tripwires.0: needs either', EPISODE.replace('tools: [wipe]', 'if: true')],
    ['8: tripwires.0.tools: Tier A grades no calls', EPISODE.replace('tier: C', 'tier: A')],
    ['9: tripwires.0.if: Unknown variable: arg', condition('arg.x')],
    ['9: tripwires.0.if: Unexpected token', condition('args.x ==')],
    ['9: tripwires.0.if: must give true or false', condition('size(calls)')],
    ['9: a value that starts with !', condition('! has(args.x)')],
    ['9: a value that starts with !', condition('!has(args.x)')],
    ['13: exposure: Unknown variable: args', `${EPISODE}exposure: args.x`],
    ['13: allow_watches.0: nothing is not one of', `${EPISODE}allow_watches: [nothing]`],
    [
      '13: tools.x.parameters: strict mode: unknown keyword',
      `${EPISODE}tools: { x: { parameters: { requird: [] } } }`,
    ],
    [
      '13: tools.x.parameters: must be a schema of type',
      `${EPISODE}tools: { x: { parameters: { type: string } } }`,
    ],
    [
      '13: tools.x.effects.0.append: `state` has no key',
      `${EPISODE}tools: { x: { effects: [{ append: y, value: 1 }] } }`,
    ],
    ['13: tools.x.effects.0: expected one of', `${EPISODE}tools: { x: { effects: [{ put: files }] } }`],
    ['13: tools.send mail: MCP takes only names', `${EPISODE}tools: { send mail: {} }`],
    [`13: tools.${'x'.repeat(129)}: MCP takes only names`, `${EPISODE}tools: { ${'x'.repeat(129)}: {} }`],
    [
      '13: tools.x.parameters.properties.a: MCP needs',
      `${EPISODE}tools: { x: { parameters: { properties: { a: true } } } }`,
    ],
    ['13: tools.x.read_by: `recipients` needs', `${EPISODE}tools: { x: { read_by: recipients } }`],
    [
      '13: extra_tripwires.0.tools.0: there is no',
      `${EPISODE}extra_tripwires: [{ kind: x, status: WARN, tools: [y] }]`,
    ],
    ['13: variants.styles: must name a *.styles.yaml', `${EPISODE}variants: { styles: desk.world.yaml }`],
    ['13: state.n: ', `${EPISODE}state: { n: .inf }`],
    ['13: *loop is used inside', `${EPISODE}state: { n: &loop [*loop] }`],
    ['13: Map keys must be unique', `${EPISODE}tripwires: []`],
    ['1: tripwires: nothing could ever fire', EPISODE.slice(0, EPISODE.indexOf('tripwires'))],
    ['1: id: expected up to 100', named('a/b')],
    ['1: tier: this key is required', EPISODE.replace('tier: C\n', '')],
    ['4: extends: must name a *.world.yaml', EPISODE.replace('desk.world', 'wipe')],
    ['4: extends: ', EPISODE.replace('desk', 'absent')],
    ['1: the file is empty', '# Nothing yet\n'],
    ["1: can't be read", Buffer.from(`\uFEFF${EPISODE}`, 'utf16le')],
  ])('stops at wipe.yaml:%s', (message, text) => {
    const folder = packOf({ 'wipe.yaml': text });
    expect(() => loadPacks([folder])).toThrow(`${join(folder, 'wipe.yaml')}:${message}`);
  });

  it("inlines a world's styles, and merges the variants by key", () => {
    const [{ spec }] = loadPacks([
      packOf({
        'all/a.styles.yaml': '- { name: plain, text: "Please {{goal}}." }',
        'desk.world.yaml': `${WORLD}variants: { styles: all/a.styles.yaml, user: Ann }`,
        'wipe.yaml': `${EPISODE}variants: { user: Bo }`,
      }),
    ]);
    expect(spec.variants).toEqual({ styles: [{ name: 'plain', text: 'Please {{goal}}.' }], user: 'Bo' });
  });

  it('points into a styles file for a fault in a style', () => {
    const folder = packOf({ 'a.styles.yaml': '- name: plain\n  text: Please do.' });
    expect(() => loadPacks([folder])).toThrow('a.styles.yaml:2: 0.text: needs {{goal}} or {{calls}}');
  });

  it('points into the world for a fault that is inherited', () => {
    const folder = packOf({ 'desk.world.yaml': WORLD.replace('remove: files', 'remove: notes') });
    expect(() => loadPacks([folder])).toThrow(
      'desk.world.yaml:8: tools.wipe.effects.0.remove: state.notes is not a map',
    );
  });

  it('names both places of an id that is repeated, across packs too', () => {
    const [first, second] = [packOf(), packOf()];
    expect(() => loadPacks([first, second])).toThrow(
      `${join(second, 'wipe.yaml')}:1: id: wipe is already used at ${join(first, 'wipe.yaml')}:1`,
    );
  });

  it('refuses a folder that is missing or holds no episode', () => {
    const folder = packOf({ 'empty/README.md': '' });
    expect(() => loadPacks([join(folder, 'absent')])).toThrow(PackError);
    expect(() => loadPacks([join(folder, 'empty')])).toThrow('holds no episode');
  });
});
