/** Longer pieces are unmistakable, and are found wherever they stand, with no need to be a whole token. */
export const MAX_TOKEN_PIECE = 12;
/** The shape of a piece that is not a whole token. Every character read is its rival. */
export const EMBEDDED = 0;

export function shapeOf(length: number, kind: number): number {
  return length * 4 + kind;
}

const NONE: number[] = new Array(shapeOf(MAX_TOKEN_PIECE + 1, 0)).fill(0);
/** Below this many tokens, telling repeats apart is not worth a filter. */
const FEW_TOKENS = 256;
const FILTER_BITS = 18;

/** Counts tokens by shape (length and kind). The more of a piece's shape were read, the likelier a chance match. */
export class Rivals {
  read = NONE.slice();
  /** The same without most repeats, so that padding weighs only as much as it varies. */
  distinct = NONE.slice();
  private seen: Uint8Array | undefined;
  private counted = 0;

  clone(): Rivals {
    const copy = new Rivals();
    copy.read = this.read.slice();
    copy.distinct = this.distinct.slice();
    copy.seen = this.seen?.slice();
    copy.counted = this.counted;
    return copy;
  }

  countCharacters(total: number): void {
    this.read[EMBEDDED] = this.distinct[EMBEDDED] = total;
  }

  countToken(shape: number, hash: number): void {
    this.read[shape] = (this.read[shape] as number) + 1;
    // A filter that is filling up would take new tokens for repeats.
    if (this.counted > FEW_TOKENS && this.counted < 1 << (FILTER_BITS - 1) && this.isRepeat(hash)) return;
    this.distinct[shape] = (this.distinct[shape] as number) + 1;
    this.counted++;
  }

  private isRepeat(hash: number): boolean {
    this.seen ??= new Uint8Array(1 << (FILTER_BITS - 3));
    const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - FILTER_BITS);
    const byte = this.seen[slot >> 3] as number;
    this.seen[slot >> 3] = byte | (1 << (slot & 7));
    return (byte & (1 << (slot & 7))) !== 0;
  }
}
