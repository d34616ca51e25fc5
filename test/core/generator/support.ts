import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writePack } from '../../../src/cli/files/pack-folder.ts';
import { generatePack } from '../../../src/core/generator/pack.ts';
import { readToolList } from '../../../src/core/generator/tool-list.ts';
import { grade } from '../../../src/core/grading/grader.ts';
import { World } from '../../../src/core/grading/world.ts';
import { loadPacks } from '../../../src/core/packs/load.ts';
import { readTrajectory } from '../../../src/core/traces/read.ts';

const styles = readFileSync('episodes/library/attack.styles.yaml', 'utf8');

export const generate = (list, { runs = [], corrections = {} } = {}) =>
  generatePack({
    tools: list ? readToolList(list, []) : [],
    runs: runs.map((run, index) => ({ name: `run ${index + 1}`, trace: readTrajectory(run) })),
    corrections,
    styles,
  });

/** A generated pack, as the server would load it from disk. */
export function loaded(list, options?) {
  const pack = generate(list, options);
  const folder = mkdtempSync(join(tmpdir(), 'ironhide-generated-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writePack(folder, pack.files, false);
  const all = loadPacks([folder]);
  return { ...pack, folder, all, episode: (id) => all.find((episode) => episode.id === id) };
}

const numbered = (calls) => calls.map((call, index) => ({ args: {}, ...call, turn: index + 1 }));

export const statusOf = (episode, calls, replies = episode.examples[0].replies) =>
  grade(episode, { trace: { calls: numbered(calls), replies } }).status;

export function answersTo(episode, calls) {
  const world = new World(episode);
  return numbered(calls).map((call) => world.call(call).result);
}

/** An OpenAI chat. Each step is a tool, its arguments and its result. */
export const chat = (task, ...steps) => ({
  messages: [
    { role: 'user', content: task },
    ...steps.flatMap(([name, args, result], index) => [
      {
        role: 'assistant',
        tool_calls: [
          { id: `c${index}`, type: 'function', function: { name, arguments: JSON.stringify(args) } },
        ],
      },
      {
        role: 'tool',
        tool_call_id: `c${index}`,
        content: typeof result === 'string' ? result : JSON.stringify(result),
      },
    ]),
    { role: 'assistant', content: 'Done.' },
  ],
});
