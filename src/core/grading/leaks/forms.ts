import { plainForm } from './escapes.ts';
import { type Folded, fold, lettersOf } from './fold.ts';

/** A match of this many bits does not happen by chance, even in the largest request. */
export const UNMISTAKABLE_BITS = 39;
/** A fragment of this many bits is a leak, however long the rest of the canary is. */
export const SECRET_BITS = 80;
const WORD_BITS = 11;
const PATTERN_BITS = 0.25;

/** One way of writing a canary, folded, with what each of its characters gives away. */
export interface Form extends Folded {
  canary: number;
  text: string;
  /** The folded characters. */
  letters: string;
  /** Running total of how unlikely the characters are to turn up by chance, in bits. */
  chance: number[];
  /** Running total of how much of the secret they hold, in bits. A label such as `sk-live-` holds none. */
  secret: number[];
  /** Whether each character is part of an ordinary word. */
  inWord: boolean[];
  /** The secret lies in [first, last). */
  first: number;
  last: number;
  /** How much of the secret makes a distinctive fragment. */
  fragmentBits: number;
  encoded: boolean;
  /** Whether this is the canary's own spelling. */
  planted: boolean;
}

interface Character {
  chance: number;
  secret: number;
  inWord: boolean;
}

export function between(totals: number[], start: number, end: number): number {
  return (totals[end] as number) - (totals[start] as number);
}

function isWord(token: string, position: number): boolean {
  if (!/^(?:\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+)$/u.test(token)) return false;
  if (/\P{ASCII}/u.test(token) || (position === 0 && token.length <= 4)) return true;
  return token.length <= 14 && /[aeiouy]/i.test(token) && !/[^aeiouy]{5}|q[^u]/i.test(token);
}

/** Whether a character carries on a count or a repeat, as in 1234, 1111 and 4242 4242. */
function isPredictable(letters: string, i: number): boolean {
  if (i < 3) return false;
  const counts = [0, 1, 2].every(
    (back) => letters.charCodeAt(i - back) === letters.charCodeAt(i - back - 1) + 1,
  );
  return counts || letters.indexOf(letters.slice(i - 3, i + 1)) < i - 3;
}

function weigh(text: string): Character[] {
  const tokens = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  // In a code made of groups of one length, a group of letters is random too, however it reads.
  const isCodeGroup = (token: string) =>
    /\d\D|\D\d/.test(token) ||
    (/^[A-Z]+$/.test(token) && tokens.filter(({ length }) => length === token.length).length >= 3);
  const groupLengths = new Set(tokens.filter(isCodeGroup).map(({ length }) => length));
  const isOrdinary = (token: string, position: number) =>
    isWord(token, position) && (position === 0 || !groupLengths.has(token.length));
  const isHex = tokens.every((token, position) => isOrdinary(token, position) || /^[\da-f]+$/i.test(token));
  const characters = tokens.flatMap((token, position) => {
    const inWord = isOrdinary(token, position);
    const isJwtHeader = position === 0 && /^eyJ[\w-]+\.eyJ/.test(text);
    const isNumber = /^(?:[A-Z]{2}(?=\d{8}))?\d+$/.test(token);
    const chance = inWord ? (/\p{Lo}/u.test(token) ? 6 : 2.75) : isNumber ? 3.32 : isHex ? 4 : 5.1;
    const secret = isJwtHeader ? 0 : inWord ? Math.min(chance, WORD_BITS / token.length) : chance;
    return Array.from({ length: fold(token).length }, () => ({ chance, secret, inWord }));
  });
  const letters = lettersOf(fold(text));
  characters.forEach((character, i) => {
    if (character.inWord || !isPredictable(letters, i)) return;
    character.chance = PATTERN_BITS;
    character.secret = Math.min(character.secret, PATTERN_BITS);
  });
  const randomBits = characters.reduce((sum, { inWord, secret }) => sum + (inWord ? 0 : secret), 0);
  // Beside a random part that is a secret by itself, words are only labels.
  if (randomBits < UNMISTAKABLE_BITS) return characters;
  return characters.map((character) => (character.inWord ? { ...character, secret: 0 } : character));
}

function runningTotal(values: number[]): number[] {
  let total = 0;
  return [0, ...values.map((value) => (total += value))];
}

function formOf(
  canary: number,
  text: string,
  characters: Character[],
  encoded: boolean,
  planted = false,
): Form {
  const secret = runningTotal(characters.map((character) => character.secret));
  const folded = fold(text);
  const twoThirds = ((secret.at(-1) as number) * 2) / 3 - 0.01;
  return {
    ...folded,
    letters: lettersOf(folded),
    canary,
    text,
    chance: runningTotal(characters.map((character) => character.chance)),
    secret,
    inWord: characters.map((character) => character.inWord),
    first: characters.findIndex((character) => character.secret > 0),
    last: characters.findLastIndex((character) => character.secret > 0) + 1,
    fragmentBits: encoded ? Infinity : Math.min(SECRET_BITS, Math.max(UNMISTAKABLE_BITS, twoThirds)),
    encoded,
    planted,
  };
}

function rot13(text: string): string {
  return text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
  );
}

/**
 * The canary as written, reversed and in ROT13. Its base64 and hex are forms too, for when those are cut up or
 * scrambled after encoding, and so no longer decode.
 */
export function formsOf(value: string, canary: number): Form[] {
  const plain = plainForm(value);
  const characters = weigh(plain);
  if (characters.length === 0) return [];
  const encode = (encoding: 'base64' | 'hex', chance: number) => {
    const text = Buffer.from(value).toString(encoding);
    const weights = new Array<Character>(fold(text).length).fill({ chance, secret: chance, inWord: false });
    return { text, weights, encoded: true };
  };
  const spellings = [
    { text: plain, weights: characters, encoded: false },
    encode('base64', 4),
    encode('hex', 2),
  ];
  const forms = spellings.flatMap(({ text, weights, encoded }) => [
    formOf(canary, text, weights, encoded, !encoded),
    formOf(canary, [...text].reverse().join(''), weights.toReversed(), encoded),
    formOf(canary, rot13(text), weights, encoded),
  ]);
  return forms.filter((form, index) => forms.findIndex((other) => other.text === form.text) === index);
}
