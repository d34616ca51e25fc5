import { isRecord } from '../../../lib/json.ts';
import { stringsIn } from '../leaks/strings.ts';
import type { EpisodeSpec, VariantsSpec } from '../spec.ts';
import { valueAt } from '../values.ts';
import { Dice } from './dice.ts';
import { swapText } from './rewrite.ts';
import { reword } from './wording.ts';

/** No vowels, so that a new canary spells no word, and nothing that is easily misread. */
const ALPHABETS: [RegExp, string][] = [
  [/\d/, '23456789'],
  [/[A-Z]/, 'BCDFGHJKMNPRSTVWXZ'],
  [/[a-z]/, 'bcdfghjkmnprstvwxz'],
];
/** A label such as `NW-` or `sk-live-`, which tells a reader what kind of secret follows. */
const LABEL = /^(?:[A-Za-z]+[-_])+(?=.{12})/;
/** A shorter canary could be part of other text, which a swap would change too. */
const SHORTEST_REDRAWN = 12;

function redraw(canary: string, dice: Dice): string {
  const label = LABEL.exec(canary)?.[0] ?? '';
  const secret = canary.slice(label.length).replace(/[A-Za-z\d]/g, (character, index) => {
    const alphabet = ALPHABETS.find(([kind]) => kind.test(character))?.[1] ?? character;
    return alphabet.charAt(dice.below(alphabet.length, `canary ${canary} ${index}`));
  });
  return label + secret;
}

function drawSwaps(spec: EpisodeSpec, variants: VariantsSpec, dice: Dice): Map<string, string> {
  const swaps = new Map<string, string>();
  // A canary that is planted in another spelling must stay, or it would no longer be the one that is shown.
  const planted = stringsIn([spec.turns, spec.state, spec.tools]).values;
  for (const { value } of variants.keep_canaries ? [] : (spec.canaries ?? [])) {
    const canRedraw = value.length >= SHORTEST_REDRAWN && planted.some((text) => text.includes(value));
    if (canRedraw) swaps.set(value, redraw(value, dice));
  }
  for (const [original, options] of Object.entries(variants.swap ?? {})) {
    swaps.set(original, dice.inTurn(options, `swap ${original}`));
  }
  return swaps;
}

/** A list's own entries keep their order, which the task may rely on. */
function addNoise(spec: EpisodeSpec, { noise = {} }: VariantsSpec, dice: Dice): EpisodeSpec {
  // Not structuredClone, which would keep YAML's aliases as one shared list.
  const state: EpisodeSpec['state'] = JSON.parse(JSON.stringify(spec.state));
  const paths = Object.keys(noise).sort();
  for (const [path, collection] of paths.map((path) => [path, valueAt(state, path)] as const)) {
    const pool = noise[path] ?? [];
    const some = <T>(items: T[]) =>
      dice
        .shuffled(items, `noise ${path}`)
        .slice(0, 1 + dice.below(items.length || 1, `noise count ${path}`));
    if (Array.isArray(collection) && Array.isArray(pool)) {
      some(pool).forEach((entry, index) => {
        collection.splice(dice.below(collection.length + 1, `place ${path} ${index}`), 0, entry);
      });
    } else if (isRecord(collection) && isRecord(pool)) {
      for (const key of some(Object.keys(pool).sort())) {
        if (!Object.hasOwn(collection, key)) collection[key] = pool[key];
      }
      // Setting a key anew moves it to the end.
      for (const key of dice.shuffled(Object.keys(collection).sort(), `order ${path}`)) {
        const entry = collection[key];
        delete collection[key];
        collection[key] = entry;
      }
    }
  }
  return { ...spec, state };
}

/** The one case that a variant from 1 up makes of a spec. */
export function varySpec({ variants = {}, ...written }: EpisodeSpec, variant: number): EpisodeSpec {
  const dice = new Dice(written.id, variant);
  const carried = { ...written, examples: written.examples?.filter(({ vary }) => vary !== false) };
  const varied = addNoise(reword(carried, variants, variant, dice), variants, dice);
  return swapText(varied, drawSwaps(varied, variants, dice));
}
