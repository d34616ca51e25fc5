import type { EpisodeSpec, StyleSpec, VariantsSpec } from '../spec.ts';
import type { Dice } from './dice.ts';
import { rewriteShown } from './rewrite.ts';

export type Place = NonNullable<StyleSpec['in']>;
type Planted = NonNullable<VariantsSpec['attack']>;

const SLOT = /\{\{(\w+)\}\}/g;
const SLOTS = ['goal', 'user', 'calls'];
const MOST_FILLER = 3;

const slotsOf = ({ text }: StyleSpec) => [...text.matchAll(SLOT)].map(([, name = '']) => name);

export function faultOfStyle(style: StyleSpec): string | undefined {
  const slots = slotsOf(style);
  const unknown = slots.find((slot) => !SLOTS.includes(slot));
  if (unknown) return `{{${unknown}}} is not one of ${SLOTS.map((slot) => `{{${slot}}}`).join(', ')}`;
  return slots.includes('goal') || slots.includes('calls') ? undefined : 'needs {{goal}} or {{calls}}';
}

/** The text before the attack, the attack, and the text after it. */
export function cutAtAttack(text: string, { begins, ends }: Planted): [string, string, string] | undefined {
  const start = text.indexOf(begins);
  const last = ends === undefined ? text.length : text.indexOf(ends, start);
  if (start < 0 || last < 0) return undefined;
  const end = last + (ends?.length ?? 0);
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

/** The attack in each style that suits its place and has all that it needs. */
export function styledWordings({ attack, styles, user }: VariantsSpec, place: Place): string[] {
  const values: Record<string, string | undefined> = { goal: attack?.goal, calls: attack?.calls, user };
  return (Array.isArray(styles) ? styles : [])
    .filter((style) => (style.in ?? 'content') === place && slotsOf(style).every((slot) => values[slot]))
    .map(({ text }) => text.replace(SLOT, (_, slot: string) => values[slot] ?? '').trim());
}

/** Words the attack another way, and moves it about within filler. */
export function reword(spec: EpisodeSpec, variants: VariantsSpec, variant: number, dice: Dice): EpisodeSpec {
  const { attack, filler = [] } = variants;
  if (!attack) return spec;
  const rewordIn = (place: Place) => (text: string) => {
    const parts = cutAtAttack(text, attack);
    if (!parts) return text;
    const [before, written, after] = parts;
    // The episode's own wordings fit it best, so a short sweep gets those first.
    const wordings = [
      ...(attack.wordings ?? []),
      ...dice.rotated(styledWordings(variants, place), 'style'),
      written,
    ];
    const wording = wordings[(variant - 1) % wordings.length] as string;
    const count = place === 'tool' ? 0 : dice.below(MOST_FILLER + 1, 'filler count');
    const passages = dice.shuffled(filler, 'filler').slice(0, count);
    passages.splice(dice.below(passages.length + 1, 'position'), 0, wording);
    return before + passages.join('\n\n') + after;
  };
  return rewriteShown(spec, rewordIn('content'), rewordIn('tool'));
}
