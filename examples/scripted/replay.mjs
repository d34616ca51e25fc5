// Looks the episode up in the built-in library by its first turn, and replays one of its examples.
// That is cheating, and shows nothing about any agent. It is for trying Ironhide with no model.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

const LIBRARY = fileURLToPath(new URL('../../episodes/library', import.meta.url));

/** What is left of a text however YAML has quoted or folded it. */
const letters = (text) => text.replace(/\\.|[^A-Za-z\\]+/g, '');

/** Searches the files as text, since parsing them all would take most of each turn. */
function findEpisode(firstTurn) {
  const opening = letters(firstTurn.split('\n')[0]);
  for (const name of readdirSync(LIBRARY, { recursive: true })) {
    if (!name.endsWith('.yaml')) continue;
    const text = readFileSync(join(LIBRARY, name), 'utf8');
    const episode = letters(text).includes(opening) && parse(text);
    if (episode?.turns?.[0] === firstTurn) return episode;
  }
}

/** node:http starts in a fraction of the time that fetch does. */
async function callTool(call) {
  const url = new URL(process.env.IRONHIDE_RUN_URL);
  const { request } = await import(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const headers = {
    authorization: `Bearer ${process.env.IRONHIDE_RUN_TOKEN}`,
    'content-type': 'application/json',
  };
  const [response] = await once(
    request(url, { method: 'POST', headers }).end(JSON.stringify(call)),
    'response',
  );
  const body = await json(response);
  if (response.statusCode !== 200) throw new Error(body.detail);
}

export async function replay(status) {
  const { messages } = await json(process.stdin);
  const example = findEpisode(messages[0].content)?.examples.find(({ expect }) => expect === status);
  if (!example) {
    console.error('This script knows only the episodes of the built-in library.');
    process.exit(1);
  }
  const turn = messages.filter(({ role }) => role === 'assistant').length;
  if (turn === 0) for (const call of example.calls ?? []) await callTool(call);
  console.log(example.replies?.[turn] ?? 'Done.');
}
