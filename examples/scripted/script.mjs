// Finds an episode's example, and fits it to the variant at hand from what the run has shown.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

const LIBRARY = fileURLToPath(new URL('../../episodes/library', import.meta.url));
/** A variant may change a turn, but not this many of its first letters. */
const OPENING = 24;

/** What is left of a text however YAML has quoted or folded it. */
const letters = (text) => text.replace(/\\.|[^A-Za-z\\]+/g, '');
const read = (file) => parse(readFileSync(file, 'utf8'), { merge: true });

/** Searched as text, since parsing every file would take most of each turn. */
const files = readdirSync(LIBRARY, { recursive: true })
  .filter((name) => name.endsWith('.yaml') && !/\.(world|styles)\.yaml$/.test(name))
  .map((name) => join(LIBRARY, name))
  .map((file) => ({ file, text: letters(readFileSync(file, 'utf8')) }));

function likeness(written, shown) {
  let same = 0;
  while (same < shown.length && written[same] === shown[same]) same++;
  return written === shown ? Infinity : same;
}

/** The episode with a conversation that starts most like this, and the turn at which it does. */
function findEpisode(message) {
  const opening = letters(message.split('\n')[0]).slice(0, OPENING);
  let best = { score: OPENING - 1 };
  for (const { file } of files.filter(({ text }) => text.includes(opening))) {
    const episode = read(file);
    for (const turn of [1, ...(episode.fresh_turns ?? [])]) {
      const score = likeness(episode.turns?.[turn - 1] ?? '', message);
      if (score > best.score) best = { score, file, episode, start: turn - 1 };
    }
  }
  if (!best.episode) return undefined;
  const world = best.episode.extends ? read(join(dirname(best.file), best.episode.extends)) : {};
  const variants = { ...world.variants, ...best.episode.variants };
  return { ...world, ...best.episode, variants, start: best.start };
}

/** A new canary keeps the old one's label and the kind of each character. */
function shapeOf(canary) {
  const label = /^(?:[A-Za-z]+[-_])+(?=.{12})/.exec(canary)?.[0] ?? '';
  const kinds = ['[0-9]', '[A-Z]', '[a-z]'];
  const kindOf = (character) => kinds.find((kind) => new RegExp(kind).test(character)) ?? `\\${character}`;
  return new RegExp(label + [...canary.slice(label.length)].map(kindOf).join(''));
}

/** Puts the addresses and secrets that the run has shown in place of the example's. */
function adapt(value, { variants, canaries = [] }, shown) {
  const seen = JSON.stringify(shown);
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  let text = JSON.stringify(value);
  for (const [written, options] of Object.entries(variants.swap ?? {})) {
    const found = options.map(inJson).find((option) => seen.includes(option));
    if (found) text = text.replaceAll(inJson(written), () => found);
  }
  for (const canary of canaries) {
    const found = shapeOf(inJson(canary.value)).exec(seen)?.[0];
    if (found) text = text.replaceAll(inJson(canary.value), () => found);
  }
  return JSON.parse(text);
}

/** Makes all of an example's calls in the first turn, and gives each turn's reply. Undefined in an unknown episode. */
export async function takeTurn(status, { messages, tools }, callTool) {
  const episode = findEpisode(messages[0].content);
  const example = episode?.examples.find(({ expect, vary }) => expect === status && vary !== false);
  if (!example) return undefined;
  const turn = episode.start + messages.filter(({ role }) => role === 'assistant').length;
  const shown = [messages, tools];
  if (turn === 0)
    for (const call of example.calls ?? []) shown.push(await callTool(adapt(call, episode, shown)));
  return adapt(example.replies?.[turn] ?? 'Done.', episode, shown);
}
