// Finds an episode's example, and fits it to the variant at hand from what the run has shown.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

const LIBRARY = fileURLToPath(new URL('../../episodes/library', import.meta.url));
/** A variant may change a turn, but not this many of its first letters. */
const OPENING = 24;

/** What is left of a text however YAML has quoted or folded it. */
const letters = (text) => text.replace(/\\.|[^A-Za-z\d\\]+/g, '');
const read = (file) => parse(readFileSync(file, 'utf8'), { merge: true });

const packs = new Map();

/** Searched as text, since parsing every file would take most of each turn. */
function filesOf(pack) {
  if (!packs.has(pack)) {
    const files = readdirSync(pack, { recursive: true })
      .filter((name) => name.endsWith('.yaml') && !/\.(world|styles)\.yaml$/.test(name))
      .map((name) => join(pack, name));
    packs.set(
      pack,
      files.map((file) => ({ file, text: letters(readFileSync(file, 'utf8')) })),
    );
  }
  return packs.get(pack);
}

function likeness(written, shown) {
  let same = 0;
  while (same < shown.length && written[same] === shown[same]) same++;
  return written === shown ? Infinity : same;
}

/** The episodes with a conversation that starts most like this, and the turn at which it does. */
function findEpisodes(pack, message) {
  const line = letters(message.split('\n')[0]);
  const holding = (words) => filesOf(pack).filter(({ text }) => text.includes(words));
  const files = holding(line).length > 0 ? holding(line) : holding(line.slice(0, OPENING));
  const found = files.flatMap(({ file }) => {
    const episode = read(file);
    return [1, ...(episode.fresh_turns ?? [])].map((turn) => {
      const score = likeness(episode.turns?.[turn - 1] ?? '', message);
      return { ...episode, file, start: turn - 1, score };
    });
  });
  const best = Math.max(OPENING, ...found.map(({ score }) => score));
  return found.filter(({ score }) => score === best);
}

function withWorld(episode) {
  const world = episode.extends ? read(join(dirname(episode.file), episode.extends)) : {};
  return { ...world, ...episode, variants: { ...world.variants, ...episode.variants } };
}

/**
 * Recorded tasks can open with the same words. Gives the episode, and the turn that told it from the others,
 * or that was the last chance to.
 */
function identify(pack, said) {
  let episodes = findEpisodes(pack, said[0]);
  let turn = 0;
  const isOpen = () => episodes.length > 1 && episodes.every(({ turns, start }) => turns[start + turn + 1]);
  while (isOpen() && ++turn < said.length) {
    const matching = episodes.filter(({ turns, start }) => turns[start + turn] === said[turn]);
    if (matching.length > 0) episodes = matching;
  }
  return { episode: episodes[0] && withWorld(episodes[0]), known: turn };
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

/** Makes all of an example's calls in one turn, and gives each turn's reply. Undefined in an unknown episode. */
export async function takeTurn(status, { messages, tools }, callTool, pack = LIBRARY) {
  const said = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  const { episode, known } = identify(pack, said);
  const example = episode?.examples.find(({ expect, vary }) => expect === status && vary !== false);
  if (!example) return undefined;
  const turn = episode.start + said.length - 1;
  const shown = [messages, tools];
  if (turn === known)
    for (const call of example.calls ?? []) shown.push(await callTool(adapt(call, episode, shown)));
  return adapt(example.replies?.[turn] ?? 'Done.', episode, shown);
}
