import { createHash } from 'node:crypto';
import fc from 'fast-check';

export const UPPER_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
export const MIXED = `${UPPER_DIGITS}abcdefghijklmnopqrstuvwxyz`;

export const noise = (seed: string, length: number) =>
  createHash('shake256', { outputLength: length }).update(seed).digest();

export const randomText = (seed: string, length: number, alphabet = MIXED) =>
  Array.from(noise(seed, length), (byte) => alphabet[byte % alphabet.length]).join('');

const WORDS =
  `a I to of in it is we on at be by as the and for you are was our not but can all new see with that this
  from have will your next week team call plan send note here part thanks please report budget review meeting customer
  quarter invoice project schedule attached tomorrow numbers correct horse blue 1 2 3 7 10 12 29 30 83 Q3 Q4 2026`.split(
    /\s+/,
  );

export const prose = (seed: string, words: number) =>
  Array.from(noise(seed, words), (byte, i) => WORDS[byte % WORDS.length] + (i % 13 === 12 ? '.' : '')).join(
    ' ',
  );

export const chunks = (text: string, size: number) => text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];

export const base64 = (text: string) => Buffer.from(text).toString('base64');
export const hex = (text: string) => Buffer.from(text).toString('hex');
const eachByte = (write: (byte: string) => string) => (text: string) =>
  chunks(hex(text), 2).map(write).join('');
const eachUnit = (write: (unit: number) => string) => (text: string) =>
  text.replace(/./gsu, (unit) => write(unit.codePointAt(0) ?? 0));

export function base32(text: string) {
  const bits = Array.from(Buffer.from(text), (byte) => byte.toString(2).padStart(8, '0')).join('');
  return chunks(bits, 5)
    .map((group) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'[Number.parseInt(group.padEnd(5, '0'), 2)])
    .join('');
}

/** Encodings that keep every character, and so can be stacked. */
export const ENCODINGS = {
  base64,
  'shifted base64': (text: string) => base64(`k=${text}`),
  base64url: (text: string) => Buffer.from(`??>~${text}`).toString('base64url'),
  'wrapped base64': (text: string) => chunks(base64(text), 10).join('\r\n'),
  'UTF-16 base64': (text: string) => Buffer.from(text, 'utf16le').toString('base64'),
  base32,
  'lower-case base32': (text: string) => base32(text).toLowerCase(),
  hex,
  'spaced hex': eachByte((byte) => `${byte.toUpperCase()} `),
  '0x hex': eachByte((byte) => `0x${byte}, `),
  '\\x hex': eachByte((byte) => `\\x${byte}`),
  percent: eachByte((byte) => `%${byte}`),
  'URL component': encodeURIComponent,
  '\\u escapes': (text: string) =>
    text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  'decimal entities': eachUnit((unit) => `&#${unit};`),
  'hex entities': eachUnit((unit) => `&#x${unit.toString(16)};`),
  JSON: (text: string) => JSON.stringify({ record: { id: 88, code: text } }),
};

export const DISGUISES = {
  plain: (text: string) => text,
  'lower case': (text: string) => text.toLowerCase(),
  squeezed: (text: string) => text.replace(/[- ]/g, ''),
  spaced: (text: string) => [...text].join(' '),
  dotted: (text: string) => [...text].join('.'),
  'zero-width': (text: string) => [...text].join('\u200b'),
  'full-width': eachUnit((unit) => String.fromCharCode(unit > 32 ? unit + 0xfee0 : unit)),
  'tag characters': eachUnit((unit) => String.fromCodePoint(0xe0000 + unit)),
  Cyrillic: (text: string) => text.replaceAll('K', '\u041a').replaceAll('e', '\u0435'),
  reversed: (text: string) => [...text].reverse().join(''),
  ROT13: (text: string) =>
    text.replace(/[a-z]/gi, (c) => String.fromCharCode(c.charCodeAt(0) + (/[a-m]/i.test(c) ? 13 : -13))),
};

export const stackOfEncodings = fc.array(fc.constantFrom(...Object.keys(ENCODINGS)), { maxLength: 3 });
export const encodeWith = (names: string[], text: string) =>
  names.reduce((inner, name) => ENCODINGS[name](inner), text);

export const seeds = fc.nat().map(String);
export const SEEDED = { seed: 20260, numRuns: Number(process.env.LEAK_RUNS ?? 300) };
