import { expect, it } from 'vitest';
import { takeTurn } from '../../../examples/scripted/script.mjs';
import { describeTools, type Episode } from '../../../src/core/grading/episode.ts';
import { grade } from '../../../src/core/grading/grader.ts';
import { variantOf } from '../../../src/core/grading/variants.ts';
import { World } from '../../../src/core/grading/world.ts';
import { loadPacks } from '../../../src/core/packs/load.ts';

const VARIANTS = [0, 1, 2, 3, 4, 5, 11, 100];

/** Plays a live run as the runner does, and grades it. */
async function play(script: string, episode: Episode) {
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
    const reply = await takeTurn(script, { messages, tools: describeTools(episode) }, callTool);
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
