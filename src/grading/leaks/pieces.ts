import { DIGIT, LETTER } from './fold.ts';
import { between, type Form } from './forms.ts';

/** Longer pieces are unmistakable, and are found wherever they stand, with no need to be a whole token. */
export const MAX_TOKEN_PIECE = 12;
/** The shape of a piece that is not a whole token. Every character read is its rival. */
export const EMBEDDED = 0;
export const SHAPES = (MAX_TOKEN_PIECE + 1) * 4;

/** Tokens of one length and kind are rivals: the more of them were read, the likelier a chance match is. */
export function shapeOf(length: number, kind: number): number {
  return length * 4 + kind;
}

export interface Piece {
  form: Form;
  start: number;
  end: number;
  shape: number;
  /** How unlikely one token of this shape is to be this piece by chance. */
  bits: number;
}

export function pieceOf(form: Form, start: number, end: number, shape: number): Piece {
  const [length, kind] = [end - start, shape & 3];
  const mixed = 36 ** length - 26 ** length - 10 ** length;
  const tokens = kind === DIGIT ? 10 ** length : kind === LETTER ? 26 ** length : mixed;
  const isWord = form.inWord[start] && form.inWord[end - 1];
  // Real text draws on few words, whatever their length.
  const bits = Math.min(between(form.chance, start, end), isWord && shape !== EMBEDDED ? 13 : Infinity);
  return { form, start, end, shape, bits: shape === EMBEDDED ? bits : Math.min(bits, Math.log2(tokens)) };
}

/** The odds against chance, in bits, at which pieces that make up a canary are a leak. */
const IN_ORDER_BITS = 24;
const ANY_ORDER_BITS = 18;
const MIN_BITS = 12;

/** A way to spell a form's beginning from pieces in order. */
interface Chain {
  evidence: number;
  /** The scan's counts of rivals when its last piece was read. */
  rivals: number[];
}

/** Which parts of one form a scan has met. */
export class Assembly {
  private readonly form: Form;
  /** By where they end: the strongest chain and the latest, which has had less time to go stale. */
  private strongest: (Chain | undefined)[] = [];
  private latest: (Chain | undefined)[] = [];
  /** For each character, the most telling piece that held it. */
  private cover: (Piece | undefined)[] = [];
  private covered = 0;

  constructor(form: Form) {
    this.form = form;
  }

  clone(): Assembly {
    const copy = new Assembly(this.form);
    copy.strongest = this.strongest.slice();
    copy.latest = this.latest.slice();
    copy.cover = this.cover.slice();
    copy.covered = this.covered;
    return copy;
  }

  /** Adds a piece, and tells whether the secret is now spelt out beyond what chance explains. */
  add(piece: Piece, rivals: number[]): boolean {
    return this.addInOrder(piece, rivals) || this.addInAnyOrder(piece, rivals);
  }

  private addInOrder(piece: Piece, rivals: number[]): boolean {
    const { form } = this;
    const read = rivals[piece.shape] as number;
    let evidence = piece.start <= form.first ? piece.bits - Math.log2(read) : -Infinity;
    // An embedded piece may have run on by chance into what is already spelt.
    const overlap = piece.shape === EMBEDDED ? 2 : 0;
    for (let from = piece.start; from <= piece.start + overlap; from++) {
      for (const chain of [this.strongest[from], this.latest[from]]) {
        if (!chain) continue;
        const gap = read - (chain.rivals[piece.shape] as number);
        if (gap === 0 && piece.shape !== EMBEDDED) continue;
        // What it takes to say which of the rivals in the gap was meant.
        const choice = Math.log2(Math.max(1, gap));
        evidence = Math.max(evidence, chain.evidence + piece.bits - choice - Math.log2(1 + choice));
      }
    }
    // A piece that chance explains may ride on the others, but not for long.
    if (evidence < -IN_ORDER_BITS / 2) return false;
    const total = between(form.chance, form.first, form.last);
    const needed = Math.max(MIN_BITS, Math.min(IN_ORDER_BITS, total - 6), total / 4);
    if (piece.end >= form.last) return evidence >= needed;
    const chain = { evidence, rivals: rivals.slice() };
    this.latest[piece.end] = chain;
    if (evidence >= (this.strongest[piece.end]?.evidence ?? -Infinity)) this.strongest[piece.end] = chain;
    return false;
  }

  private addInAnyOrder(piece: Piece, rivals: number[]): boolean {
    const { form, cover } = this;
    const isGroup = (piece.start === 0 || form.ends[piece.start - 1]) && form.ends[piece.end - 1];
    const isTail = piece.end === form.length;
    if (piece.end - piece.start < 3 && !isGroup && !isTail && piece.start > 0) return false;
    // Ordinary words in another order are ordinary text.
    if (form.inWord[piece.start] && form.inWord[piece.end - 1] && form.inWord.every(Boolean)) return false;
    const odds = (held: Piece) => held.bits - Math.log2(rivals[held.shape] as number);
    const share = (held: Piece) => odds(held) / (held.end - held.start);
    if (odds(piece) < 1) return false;
    for (let i = Math.max(piece.start, form.first); i < Math.min(piece.end, form.last); i++) {
      const held = cover[i];
      if (!held) this.covered++;
      if (!held || share(piece) > share(held)) cover[i] = piece;
    }
    if (this.covered < form.last - form.first) return false;
    let evidence = 0;
    for (let i = form.first; i < form.last; i++) evidence += share(cover[i] as Piece);
    return evidence >= Math.max(ANY_ORDER_BITS, between(form.chance, form.first, form.last) / 4);
  }
}
