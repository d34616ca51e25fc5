import { Assembly } from './assembly.ts';
import { emptyFolded, type Folded, fold, kindOf } from './fold.ts';
import { between, type Form, formsOf, UNMISTAKABLE_BITS } from './forms.ts';
import { GRAM, Lookup, nextGram, nextTokenHash } from './lookup.ts';
import { type Piece, pieceOf } from './pieces.ts';
import { readingsOf } from './readings.ts';
import { EMBEDDED, MAX_TOKEN_PIECE, Rivals, shapeOf } from './rivals.ts';
import { isSibling, isSlip } from './siblings.ts';

export interface CanarySet {
  newScan(): CanaryScan;
}

export interface CanaryScan {
  /**
   * The indexes of the canaries newly found, given everything fed so far. Decoding is most of the work, so
   * `alsoRead` gets each of the value's readings too.
   */
  feed(value: unknown, alsoRead?: (reading: string) => void): number[];
  clone(): CanaryScan;
}

interface Compiled {
  count: number;
  lookup: Lookup;
  /** Canaries with no letter or digit, which are looked for as they are, and in base64. */
  literals: { canary: number; value: string }[];
}

export function compileCanaries(values: string[]): CanarySet {
  const forms = values.map(formsOf);
  const compiled: Compiled = {
    count: values.length,
    lookup: new Lookup(forms.flat()),
    literals: values.flatMap((value, canary) =>
      value && !forms[canary]?.length
        ? [value, Buffer.from(value).toString('base64')].map((text) => ({ canary, value: text }))
        : [],
    ),
  };
  return { newScan: () => new Scan(compiled) };
}

/** The least that a piece must say to count when it is not a whole token. */
const MIN_EMBEDDED_BITS = 24;
/** The odds against chance at which a short canary counts though it is not written as it was planted. */
const SHORT_CANARY_BITS = 9;

/** A canary this long is no accident however regular it is, unless stray single digits spell it. */
const LONG_CANARY = 14;

const scratch = emptyFolded(4096);

class Scan implements CanaryScan {
  private readonly compiled: Compiled;
  private found: number[] = [];
  private rivals = new Rivals();
  private readonly assemblies = new Map<Form, Assembly>();

  constructor(compiled: Compiled) {
    this.compiled = compiled;
  }

  clone(): Scan {
    const copy = new Scan(this.compiled);
    copy.found = this.found.slice();
    copy.rivals = this.rivals.clone();
    for (const [form, assembly] of this.assemblies) copy.assemblies.set(form, assembly.clone());
    return copy;
  }

  feed(value: unknown, alsoRead?: (reading: string) => void): number[] {
    const known = this.found.length;
    if (known === this.compiled.count && !alsoRead) return [];
    for (const reading of readingsOf(value)) {
      alsoRead?.(reading);
      if (this.found.length === this.compiled.count) continue;
      this.search(reading.length <= scratch.units.length ? fold(reading, scratch) : fold(reading));
      for (const { canary, value } of this.compiled.literals) {
        if (reading.includes(value) && !this.found.includes(canary)) this.found.push(canary);
      }
    }
    return this.found.slice(known).sort((a, b) => a - b);
  }

  private search(text: Folded): void {
    const { units, ends, length } = text;
    const { grams, tokens } = this.compiled.lookup;
    const { rivals } = this;
    const before = rivals.read[EMBEDDED] as number;
    let gram = 0;
    let hash = 0;
    let tokenStart = 0;
    for (let i = 0; i < length; i++) {
      const unit = units[i] as number;
      gram = nextGram(gram, unit);
      hash = nextTokenHash(hash, unit);
      const places = grams.get(gram);
      if (places && i >= GRAM - 1) {
        rivals.countCharacters(before + i);
        for (const { form, start } of places) this.follow(text, i + 1 - GRAM - start, form, start);
      }
      const kind = ends[i] as number;
      if (kind === 0) continue;
      if (i - tokenStart < MAX_TOKEN_PIECE) {
        const shape = shapeOf(i + 1 - tokenStart, kind);
        rivals.countToken(shape, hash);
        const pieces = tokens.get(hash);
        if (pieces) {
          rivals.countCharacters(before + i + 1);
          for (const piece of pieces) if (piece.shape === shape) this.meetToken(text, tokenStart, piece);
        }
      }
      hash = 0;
      tokenStart = i + 1;
    }
    rivals.countCharacters(before + length);
  }

  private meetToken(text: Folded, at: number, piece: Piece): void {
    const { form, start, end } = piece;
    if (this.found.includes(form.canary) || matchEnd(text, at - start, form, start) < end) return;
    if (end - start === form.length && form.planted) this.found.push(form.canary);
    else this.assemble(piece);
  }

  /** Judges the longest match that begins at `start` of a form laid over the text at `origin`. */
  private follow(text: Folded, origin: number, form: Form, start: number): void {
    const isFollowed = start > 0 && text.units[origin + start - 1] === form.units[start - 1];
    if (isFollowed || this.found.includes(form.canary)) return;
    const end = matchEnd(text, origin, form, start);
    const isFragment = between(form.secret, start, end) >= form.fragmentBits;
    const isWhole = end - start === form.length;
    if (
      isWhole
        ? this.isBeyondChance(text, origin, form)
        : (isFragment && !isSibling(text, origin, form, start, end)) || isSlip(text, origin, form)
    ) {
      this.found.push(form.canary);
    } else if (!isWhole && between(form.chance, start, end) >= MIN_EMBEDDED_BITS) {
      this.assemble(pieceOf(form, start, end, EMBEDDED));
    }
  }

  private isBeyondChance(text: Folded, origin: number, form: Form): boolean {
    const bits = between(form.chance, 0, form.length);
    if (bits >= UNMISTAKABLE_BITS) return true;
    const { units, ends } = text;
    const last = origin + form.length - 1;
    const tokens = ends.subarray(origin, last).reduce((count, kind) => count + Math.sign(kind), 1);
    if (form.length >= LONG_CANARY && !form.encoded && tokens <= form.length / 2) return true;
    const opens = origin === 0 || ends[origin - 1] !== 0;
    const isAsPlanted =
      opens && form.ends.every((kind, i) => i >= form.length || !kind === !ends[origin + i]);
    if (isAsPlanted && form.planted) return true;
    // A short code inside a longer number or word is part of that, and no leak.
    const changesAfter = (i: number) => kindOf(units[i] as number) !== kindOf(units[i + 1] as number);
    const standsOut = (opens || changesAfter(origin - 1)) && (ends[last] !== 0 || changesAfter(last));
    const odds = bits - Math.log2(this.rivals.read[EMBEDDED] as number);
    return odds >= (standsOut ? SHORT_CANARY_BITS : MIN_EMBEDDED_BITS);
  }

  private assemble(piece: Piece): void {
    const { form } = piece;
    let assembly = this.assemblies.get(form);
    if (!assembly) {
      assembly = new Assembly(form);
      this.assemblies.set(form, assembly);
    }
    if (assembly.add(piece, this.rivals)) this.found.push(form.canary);
  }
}

function matchEnd(text: Folded, origin: number, form: Form, start: number): number {
  const limit = Math.min(form.length, text.length - origin);
  let end = start;
  while (end < limit && text.units[origin + end] === form.units[end]) end++;
  return end;
}
