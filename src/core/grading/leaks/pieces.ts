import { DIGIT, LETTER } from './fold.ts';
import { between, type Form } from './forms.ts';
import { EMBEDDED } from './rivals.ts';

export interface Piece {
  form: Form;
  start: number;
  end: number;
  shape: number;
  /** How unlikely one token of this shape is to be this piece by chance. */
  bits: number;
  isWord: boolean;
  /** Whether the canary itself is cut at both its ends. */
  isGroup: boolean;
  /** Whether it is long enough, and has only one place in the canary, to be placed out of order. */
  placesItself: boolean;
}

/** Real text draws on few words, whatever their length. */
export const MAX_WORD_BITS = 13;

const FEW_PLACES = 4;

function placesOf(part: string, whole: string): number {
  let places = 0;
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) places++;
  return places;
}

export function pieceOf(form: Form, start: number, end: number, shape: number): Piece {
  const [length, kind] = [end - start, shape & 3];
  const isWord = Boolean(form.inWord[start] && form.inWord[end - 1]);
  const isGroup = !form.encoded && (start === 0 || form.ends[start - 1] !== 0) && form.ends[end - 1] !== 0;
  let bits = between(form.chance, start, end);
  if (shape !== EMBEDDED) {
    const mixed = 36 ** length - 26 ** length - 10 ** length;
    const tokens = kind === DIGIT ? 10 ** length : kind === LETTER ? 26 ** length : mixed;
    // A whole group such as 1111 is as rare a token as any, though a part of it is not.
    if (isGroup && kind === DIGIT) bits = Infinity;
    bits = Math.min(bits, Math.log2(tokens), isWord ? MAX_WORD_BITS : Infinity);
  }
  const places = placesOf(form.letters.slice(start, end), form.letters);
  // A piece that fits all over a regular canary says little about any one place.
  if (places > FEW_PLACES && !isGroup) bits -= Math.log2(places);
  const placesItself = length === 1 ? isGroup || start === 0 || end === form.length : places === 1;
  return { form, start, end, shape, bits, isWord, isGroup, placesItself };
}
