import { kindOf } from './fold.ts';
import type { Form } from './forms.ts';
import { type Piece, pieceOf } from './pieces.ts';
import { MAX_TOKEN_PIECE, shapeOf } from './rivals.ts';

export const GRAM = 4;
/** Shorter pieces of an encoded form say too little: hex has few common digits. */
const MIN_ENCODED_PIECE = 3;

export function nextGram(gram: number, unit: number): number {
  return (gram << 8) | (unit & 255);
}

export function nextTokenHash(hash: number, unit: number): number {
  return (Math.imul(hash, 131) + unit) | 0;
}

/** A multimap from hashes, behind a filter that answers most misses with one read. */
class HashIndex<Entry> {
  private readonly filter = new Uint8Array(1 << 13);
  private readonly entries = new Map<number, Entry[]>();

  add(hash: number, entry: Entry): void {
    const slot = Math.imul(hash, 0x9e3779b1) >>> 16;
    this.filter[slot >> 3] = (this.filter[slot >> 3] as number) | (1 << (slot & 7));
    const entries = this.entries.get(hash);
    if (entries) entries.push(entry);
    else this.entries.set(hash, [entry]);
  }

  get(hash: number): Entry[] | undefined {
    const slot = Math.imul(hash, 0x9e3779b1) >>> 16;
    return (this.filter[slot >> 3] as number) & (1 << (slot & 7)) ? this.entries.get(hash) : undefined;
  }
}

/** Where each run of GRAM characters, and each short token, stands in the forms of a set of canaries. */
export class Lookup {
  readonly grams = new HashIndex<{ form: Form; start: number }>();
  readonly tokens = new HashIndex<Piece>();

  constructor(forms: Form[]) {
    for (const form of forms) {
      // Last first, so that one token never extends a chain that it has just made.
      for (let start = form.length - 1; start >= 0; start--) this.addFrom(form, start);
    }
  }

  private addFrom(form: Form, start: number): void {
    let [gram, hash, kind] = [0, 0, 0];
    for (let end = start + 1; end <= Math.min(form.length, start + MAX_TOKEN_PIECE); end++) {
      const unit = form.units[end - 1] as number;
      gram = nextGram(gram, unit);
      hash = nextTokenHash(hash, unit);
      kind |= kindOf(unit);
      if (end - start === GRAM) this.grams.add(gram, { form, start });
      if (form.encoded && end - start < MIN_ENCODED_PIECE && end < form.length) continue;
      this.tokens.add(hash, pieceOf(form, start, end, shapeOf(end - start, kind)));
    }
  }
}
