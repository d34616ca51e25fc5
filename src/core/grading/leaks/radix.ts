import { Unpacker } from './unpack.ts';

interface Radix {
  bits: number;
  /** Symbols in a group that ends on a byte boundary, and so the number of ways to be aligned. */
  alignments: number;
  /** For each byte, its value as a symbol, FILLER or FOREIGN. */
  values: Int8Array;
  /** The fewest symbols that hold a stretch of text. */
  shortest: number;
}

/** May stand between the symbols of a run. */
const FILLER = -1;
const FOREIGN = -2;

function radixOf(bits: number, alignments: number, filler: RegExp, ...alphabets: string[]): Radix {
  const values = Int8Array.from({ length: 256 }, (_, byte) => {
    const character = String.fromCharCode(byte);
    const value = Math.max(...alphabets.map((alphabet) => alphabet.indexOf(character)));
    return value >= 0 ? value : filler.test(character) ? FILLER : FOREIGN;
  });
  return { bits, alignments, values, shortest: Math.ceil(64 / bits) };
}

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();
const DIGITS = '0123456789';
const BASE64 = radixOf(6, 4, /[^=]/, `${UPPER}${LOWER}${DIGITS}+/`, `${UPPER}${LOWER}${DIGITS}-_`);
const BASE32 = radixOf(5, 8, /[\s.-]/, `${UPPER}234567`);
// With spaces as filler, all prose would be a run.
const LOWER_BASE32 = radixOf(5, 8, /[\r\n./-]/, `${LOWER}234567`);
const HEX = radixOf(4, 2, /[xX]|[^A-Za-z]/, `${DIGITS}abcdef`, `${DIGITS}ABCDEF`);
const RADIXES = [BASE64, BASE32, LOWER_BASE32, HEX];

const IS_LOWER = 1;
const IS_ALPHANUMERIC = 2;
/** For each byte: those two flags, then one for each radix that has it as a symbol. */
const FLAGS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (!/[A-Za-z\d]/.test(character)) return 0;
  const flags = IS_ALPHANUMERIC | (LOWER.includes(character) ? IS_LOWER : 0);
  return RADIXES.reduce(
    (all, radix, i) => ((radix.values[byte] as number) >= 0 ? all | (4 << i) : all),
    flags,
  );
});
const IS_HEX = 4 << RADIXES.indexOf(HEX);

const EQUALS = 0x3d;
const ZERO = 0x30;
const LOWER_X = 0x78;
/** The longest token that is also decoded by itself. It is short of a wrapped line of base64. */
const MAX_TOKEN = 63;
const SMALL = 4096;
const small = { source: Buffer.alloc(SMALL * 3), symbols: new Uint8Array(SMALL * 3 + 2) };
const unpacker = new Unpacker();

class Decoder {
  private readonly source: Buffer;
  private readonly length: number;
  private readonly symbols: Uint8Array;

  constructor(text: string) {
    const isSmall = text.length <= SMALL;
    this.source = isSmall ? small.source : Buffer.from(text);
    this.length = isSmall ? this.source.write(text) : this.source.length;
    this.symbols = isSmall ? small.symbols : new Uint8Array(this.length + 2);
  }

  /** Short tokens, and short lists of hex bytes, each of which may be an encoded piece of a secret. */
  decodeTokens(): void {
    const { source, length } = this;
    let listStart = 0;
    let listEnd = 0;
    for (let end = 0; end < length; end++) {
      const start = end;
      const first = FLAGS[source[start] as number] as number;
      if (first === 0) continue;
      let rest = 255;
      while (++end < length && FLAGS[source[end] as number] !== 0)
        rest &= FLAGS[source[end] as number] as number;
      if (end - start < 2 || end - start > MAX_TOKEN) continue;
      const hasPrefix = source[start] === ZERO && source[start + 1] === LOWER_X;
      if (hasPrefix || (end - start === 2 && first & rest & IS_HEX)) {
        if (start - listEnd > 2 || listEnd === 0) {
          this.decodeWhole(listStart, listEnd, HEX);
          listStart = start;
        }
        listEnd = end;
        continue;
      }
      const isWord = first & rest & IS_LOWER;
      if (isWord && (end === length || source[end] !== EQUALS)) continue;
      for (let i = 0; i < RADIXES.length; i++) {
        if (first & rest & (4 << i)) this.decodeWhole(start, end, RADIXES[i] as Radix);
      }
    }
    this.decodeWhole(listStart, listEnd, HEX);
  }

  /** Every long run of one radix, at every alignment. */
  decodeRuns(radix: Radix): void {
    const { source, length } = this;
    const { values, shortest } = radix;
    // Looking backwards from where a long enough run would end skips most of the text.
    for (let start = 0; start + shortest <= length; ) {
      let end = start + shortest;
      let probe = end - 1;
      while (probe >= start && values[source[probe] as number] !== FOREIGN) probe--;
      if (probe >= start) {
        start = probe + 1;
        continue;
      }
      while (end < length && values[source[end] as number] !== FOREIGN) end++;
      const count = this.readSymbols(start, end, radix);
      for (let skip = 0; skip < radix.alignments && count - skip >= shortest; skip++) {
        unpacker.addStretches(this.symbols, skip, count, radix.bits);
      }
      start = end + 1;
    }
  }

  private decodeWhole(start: number, end: number, radix: Radix): void {
    if (end > start && end - start <= MAX_TOKEN * 2) {
      unpacker.addWhole(this.symbols, this.readSymbols(start, end, radix), radix.bits);
    }
  }

  private readSymbols(start: number, end: number, radix: Radix): number {
    const { source, symbols } = this;
    const { values } = radix;
    const dropsPrefix = radix === HEX;
    let count = 0;
    for (let i = start; i < end; i++) {
      const byte = source[i] as number;
      if (dropsPrefix && (byte | 32) === LOWER_X && i > start && source[i - 1] === ZERO) count--;
      const value = values[byte] as number;
      symbols[count] = value;
      count += ~value >>> 31;
    }
    symbols[count] = symbols[count + 1] = 0;
    return count;
  }
}

// Repeats are bounded because V8 keeps a backtracking frame for each repeat of a group.
const CHARACTER_CODES = /\b(?:1[0-2]\d|[3-9]\d)(?:[\s,;]{1,8}(?:1[0-2]\d|[3-9]\d)\b){3,4096}/g;

/** The text that base64, base32, hex and lists of character codes in `text` stand for, one find a line. */
export function decodeRadixes(text: string): string {
  const decoder = new Decoder(text);
  decoder.decodeTokens();
  for (const radix of RADIXES) decoder.decodeRuns(radix);
  let found = unpacker.takeText();
  for (const run of text.match(CHARACTER_CODES) ?? []) {
    found += `${String.fromCharCode(...run.split(/\D+/).map(Number))}\n`;
  }
  return found;
}
