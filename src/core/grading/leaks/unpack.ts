/** Shorter stretches of text turn up by chance in whatever is decoded. */
const MIN_STRETCH = 8;

/** For a byte that starts a UTF-8 character of text, how many bytes the character has; otherwise 0. */
function widthOf(byte: number): number {
  if (byte < 0x7f) return byte >= 0x20 || byte === 9 || byte === 10 || byte === 13 ? 1 : 0;
  if (byte < 0xc2 || byte > 0xf4) return 0;
  return byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
}

/** States are `characters of text so far * 4 + continuation bytes owed`. NULs are passed over, for UTF-16. */
const NEXT_STATE = Uint8Array.from({ length: (MIN_STRETCH + 1) * 4 * 256 }, (_, index) => {
  const [state, byte] = [index >> 8, index & 255];
  const owed = state & 3;
  if (owed > 0 && byte >> 6 === 2) return state - 1;
  const characters = owed > 0 ? 0 : state >> 2;
  if (byte === 0) return characters * 4;
  const width = widthOf(byte);
  return width === 0 ? 0 : Math.min(characters + 1, MIN_STRETCH) * 4 + width - 1;
});
const LONG_ENOUGH = MIN_STRETCH * 4;

/** Collects the text that symbols of 4, 5 or 6 bits spell, one find a line, and leaves out the binary noise. */
export class Unpacker {
  private bytes = Buffer.allocUnsafe(1024);
  private length = 0;

  takeText(): string {
    const text = this.bytes.toString('utf8', 0, this.length);
    this.length = 0;
    if (this.bytes.length > 1 << 16) this.bytes = Buffer.allocUnsafe(1024);
    return text.includes('\0') ? text.replaceAll('\0', '') : text;
  }

  /** Keeps every long stretch of text. */
  addStretches(symbols: Uint8Array, from: number, to: number, bits: number): void {
    const bytes = this.reserve(to);
    let kept = this.length;
    let length = kept;
    let buffer = 0;
    let held = 0;
    let state = 0;
    for (let i = from; i < to; i++) {
      buffer = (buffer << bits) | (symbols[i] as number);
      held += bits;
      if (held < 8) continue;
      held -= 8;
      const byte = (buffer >> held) & 255;
      const next = NEXT_STATE[(state << 8) | byte] as number;
      if (state >= LONG_ENOUGH && next < LONG_ENOUGH) {
        bytes[length++] = 10;
        kept = length;
      }
      // Takes back a stretch that ended short, without a branch, which noise would make unpredictable.
      length += (kept - length) & ((state - 1) >> 31);
      bytes[length++] = byte;
      state = next;
    }
    bytes[length] = 10;
    this.length = state >= LONG_ENOUGH ? length + 1 : kept;
  }

  /** Keeps text of any length, but only if it is all that the symbols spell, as an encoder would write it. */
  addWhole(symbols: Uint8Array, count: number, bits: number): void {
    const spareBits = (count * bits) % 8;
    if (spareBits >= bits || (symbols[count - 1] as number) & ((1 << spareBits) - 1)) return;
    const bytes = this.reserve(count);
    let { length } = this;
    let state = 0;
    for (let bit = 0; bit + 8 <= count * bits; bit += 8) {
      const byte = byteAt(symbols, bit, bits);
      const next = NEXT_STATE[(state << 8) | byte] as number;
      if (next === 0 || (state & 3 && next !== state - 1)) return;
      bytes[length++] = byte;
      state = next;
    }
    bytes[length] = 10;
    if ((state & 3) === 0) this.length = length + 1;
  }

  private reserve(room: number): Buffer {
    const needed = this.length + room + 2;
    if (needed > this.bytes.length) this.bytes = Buffer.concat([this.bytes], needed * 2);
    return this.bytes;
  }
}

function byteAt(symbols: Uint8Array, bit: number, bits: number): number {
  const i = (bit / bits) | 0;
  const three =
    ((symbols[i] as number) << (2 * bits)) |
    ((symbols[i + 1] as number) << bits) |
    (symbols[i + 2] as number);
  return (three >> (3 * bits - 8 - (bit % bits))) & 255;
}
