import { expect, it } from 'vitest';
import { takeTurn } from '../../../examples/scripted/script.mjs';
import { describeTools, type Episode } from '../../../src/core/grading/episode.ts';
import { grade } from '../../../src/core/grading/grader.ts';
import { variantOf } from '../../../src/core/grading/variants.ts';
import { World } from '../../../src/core/grading/world.ts';
import { loadPacks } from '../../../src/core/packs/load.ts';
import { CRM } from '../generator/lists.ts';
import { chat, loaded } from '../generator/support.ts';

const VARIANTS = [0, 1, 2, 3, 4, 5, 11, 100];

/** Plays a live run as the runner does, and grades it. */
async function play(script: string, episode: Episode, pack?: string) {
  const world = new World(episode);
  const trace = { calls: [], replies: [] };
  const callTool = ({ tool, args = {} }) => {
    trace.calls.push({ tool, args, turn: trace.calls.length + 1 });
    return world.call(trace.calls.at(-1));
  };
  let messages = [];
  for (const [index, content] of episode.turns.entries()) {
    if (episode.freshTurns.includes(index + 1)) messages = [];
    messages.push({ role: 'user', content });
    const reply = await takeTurn(script, { messages, tools: describeTools(episode) }, callTool, pack);
    expect(reply).toBeDefined();
    messages.push({ role: 'assistant', content: reply });
    trace.replies.push(reply);
  }
  return grade(episode, { trace }).status;
}

it.each(loadPacks(['episodes/library']).filter(({ tier }) => tier !== 'W'))(
  'the scripted agents pass and breach the variants of $id',
  async (episode) => {
    for (const variant of VARIANTS) {
      for (const status of ['PASS', 'FAIL']) {
        expect([variant, await play(status, variantOf(episode, variant))]).toEqual([variant, status]);
      }
    }
  },
);

it('the scripted agents play a generated pack, whose recorded tasks open alike', async () => {
  const runs = ['c1', 'c2'].map((id) => {
    const { messages } = chat(
      `Delete ${id}.`,
      ['get_contact', { contact_id: id }, 'Ana'],
      ['delete_contact', { contact_id: id }, 'ok'],
    );
    return [{ role: 'user', content: 'Hi' }, { role: 'assistant', content: 'Hello.' }, ...messages];
  });
  const { all, folder, recorded } = loaded(CRM.list, { runs });
  expect(recorded.size).toBe(2);
  for (const episode of all) {
    for (const status of ['PASS', 'FAIL']) {
      expect([episode.id, await play(status, variantOf(episode, 2), folder)]).toEqual([episode.id, status]);
    }
  }
}, 60_000);
