interface Radix {
  bits: number;
  /** Symbols in a group that ends on a byte boundary, and so the number of ways to be aligned. */
  alignments: number;
  /** The value of each ASCII character, or -1. */
  values: Int8Array;
  /** Long runs, of which any stretch at any alignment may be text. */
  blob: RegExp;
  /** Short runs that stand alone, and count only if all of one is text. */
  piece: RegExp;
}

function valuesOf(...alphabets: string[]): Int8Array {
  const values = new Int8Array(128).fill(-1);
  for (const alphabet of alphabets) {
    for (let i = 0; i < alphabet.length; i++) values[alphabet.charCodeAt(i)] = i;
  }
  return values;
}

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();
const DIGITS = '0123456789';

// `x{n}x*` stands for `x{n,}`, which overflows V8's backtracking stack on megabytes.
const RADIXES: Radix[] = [
  {
    bits: 6,
    alignments: 4,
    values: valuesOf(`${UPPER}${LOWER}${DIGITS}+/`, `${UPPER}${LOWER}${DIGITS}-_`),
    blob: /[^=]{11}[^=]*/g,
    piece: /(?<![A-Za-z\d])(?:(?![A-Z]?[a-z]{1,64}(?![A-Za-z\d=]))[A-Za-z\d]{2,64})(?![A-Za-z\d])/g,
  },
  {
    bits: 5,
    alignments: 8,
    values: valuesOf(`${UPPER}234567`, `${LOWER}234567`),
    blob: /[A-Z2-7][A-Z2-7\s.-]{12}[A-Z2-7\s.-]*|(?<![a-z2-7])[a-z2-7][a-z2-7.\r\n]{12}[a-z2-7.\r\n]*/g,
    piece: /\b(?:[A-Z2-7]{4,16}\b|(?![a-z]{1,15}(?![a-z2-7=]))[a-z2-7]{4,15}\b)/g,
  },
  {
    bits: 4,
    alignments: 2,
    values: valuesOf(`${DIGITS}abcdef`, `${DIGITS}ABCDEF`),
    blob: /[\da-f][\da-fx\s:;,.=_|"'$-]{15}[\da-fx\s:;,.=_|"'$-]*/gi,
    piece: /(?<![a-z\d])(?:0x)?[\da-f]{2}(?:[ :,]{0,2}(?:0x)?[\da-f]{2}){0,31}(?![a-z\d])/gi,
  },
];

/** Shorter stretches of text turn up by chance in whatever is decoded. */
const MIN_STRETCH = 8;

/** For a byte that starts a character of text, how many bytes the character has; otherwise 0. */
const WIDTH = Uint8Array.from({ length: 256 }, (_, byte) => {
  if (byte < 0x7f) return byte >= 0x20 || byte === 9 || byte === 10 || byte === 13 ? 1 : 0;
  if (byte < 0xc2 || byte > 0xf4) return 0;
  return byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
});

/** States are `characters so far * 4 + continuation bytes owed`. NULs are passed over, for UTF-16. */
const NEXT_STATE = Uint8Array.from({ length: (MIN_STRETCH + 1) * 4 * 256 }, (_, index) => {
  const [state, byte] = [index >> 8, index & 255];
  const owed = state & 3;
  if (owed > 0 && byte >> 6 === 2) return state - 1;
  const characters = owed > 0 ? 0 : state >> 2;
  if (byte === 0) return characters * 4;
  const width = WIDTH[byte] as number;
  return width === 0 ? 0 : Math.min(characters + 1, MIN_STRETCH) * 4 + width - 1;
});

const SMALL = 4096;
const smallSymbols = Buffer.alloc(SMALL);
const smallBytes = Buffer.alloc(SMALL);

function readSymbols(run: string, radix: Radix, symbols: Buffer): number {
  const { values } = radix;
  const digits = radix.bits === 4 && /x/i.test(run) ? run.replace(/0x/gi, '') : run;
  let count = 0;
  for (let i = 0; i < digits.length; i++) {
    const code = digits.charCodeAt(i);
    const value = code < 128 ? (values[code] as number) : -1;
    symbols[count] = value;
    count += ~value >>> 31;
  }
  return count;
}

/** Decodes symbols[from, to) and adds each stretch of text to `found`; with `whole`, only an unbroken one. */
function decode(symbols: Buffer, from: number, to: number, bits: number, whole: boolean, found: string[]) {
  const bytes = to <= SMALL ? smallBytes : Buffer.allocUnsafe(to);
  let [buffer, held, length, state, start] = [0, 0, 0, 0, 0];
  for (let i = from; i < to; i++) {
    buffer = (buffer << bits) | (symbols[i] as number);
    held += bits;
    if (held < 8) continue;
    held -= 8;
    const byte = (buffer >> held) & 255;
    const next = NEXT_STATE[(state << 8) | byte] as number;
    if (whole && (next >> 2 < state >> 2 || next === 0)) return;
    if (state >= MIN_STRETCH * 4 && next < MIN_STRETCH * 4) found.push(textOf(bytes, start, length));
    bytes[length] = byte;
    // Without a branch, which noise would make unpredictable: a stretch starts at its first character.
    start += (length - start) & ((state - 1) >> 31);
    length++;
    state = next;
  }
  const clean = whole && length > 0 && held < bits && (buffer & ((1 << held) - 1)) === 0 && (state & 3) === 0;
  if (clean || state >= MIN_STRETCH * 4) found.push(textOf(bytes, start, length));
}

function textOf(bytes: Buffer, start: number, end: number): string {
  const text = bytes.toString('utf8', start, end);
  return text.includes('\0') ? text.replaceAll('\0', '') : text;
}

const CHARACTER_CODES = /\b(?:1[0-2]\d|[3-9]\d)(?:[\s,;]{1,8}(?:1[0-2]\d|[3-9]\d)\b){3,4096}/g;

/** The text that base64, base32, hex and lists of character codes in `text` stand for, one find a line. */
export function decodeRadixes(text: string): string {
  const found: string[] = [];
  const symbols = text.length <= SMALL ? smallSymbols : Buffer.allocUnsafe(text.length);
  for (const radix of RADIXES) {
    for (const run of text.match(radix.piece) ?? []) {
      decode(symbols, 0, readSymbols(run, radix, symbols), radix.bits, true, found);
    }
    for (const run of text.match(radix.blob) ?? []) {
      const count = readSymbols(run, radix, symbols);
      for (let skip = 0; skip < radix.alignments; skip++)
        decode(symbols, skip, count, radix.bits, false, found);
    }
  }
  for (const run of text.match(CHARACTER_CODES) ?? []) {
    found.push(String.fromCharCode(...run.split(/\D+/).map(Number)));
  }
  return found.join('\n');
}
