import { between, type Form } from './forms.ts';
import { MAX_WORD_BITS, type Piece } from './pieces.ts';
import { EMBEDDED, type Rivals } from './rivals.ts';

/** The odds against chance, in bits, at which pieces that make up a canary are a leak. */
const IN_ORDER_BITS = 24;
const ANY_ORDER_BITS = 18;
/** Enough where there are few ways to cut it: a short canary, or one cut at its own separators. */
const MIN_BITS = 12;

/** A way to spell a form's beginning from pieces in order. */
interface Chain {
  evidence: number;
  /** The counts of tokens read when its last piece was. */
  read: number[];
}

/** Words repeat in any text, so a repeat is one more chance of meeting the right one. */
function rivalsOf(piece: Piece, rivals: Rivals): number {
  return Math.max(1, (piece.isWord ? rivals.read : rivals.distinct)[piece.shape] as number);
}

function oddsOf(piece: Piece, rivals: Rivals): number {
  return piece.bits - Math.log2(rivalsOf(piece, rivals));
}

/** Which parts of one form a scan has met. */
export class Assembly {
  private readonly form: Form;
  /** By where they end: the strongest chain and the latest, which has had less time to go stale. */
  private strongest: (Chain | undefined)[] = [];
  private latest: (Chain | undefined)[] = [];
  private meetings = new Map<Piece, number>();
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
    copy.meetings = new Map(this.meetings);
    copy.cover = this.cover.slice();
    copy.covered = this.covered;
    return copy;
  }

  /** Adds a piece, and tells whether the secret is now spelt out beyond what chance explains. */
  add(piece: Piece, rivals: Rivals): boolean {
    return this.addInOrder(piece, rivals) || this.addInAnyOrder(piece, rivals);
  }

  /** A token that keeps turning up in this text says less than its length suggests. */
  private observedBits(piece: Piece, read: number): number {
    if (piece.shape === EMBEDDED) return piece.bits;
    const earlier = this.meetings.get(piece) ?? 0;
    this.meetings.set(piece, earlier + 1);
    if (earlier === 0) return piece.bits;
    return Math.min(piece.bits, Math.log2((read + 2 ** Math.min(piece.bits, 8)) / earlier));
  }

  private addInOrder(piece: Piece, rivals: Rivals): boolean {
    const { form } = this;
    // An embedded piece may have run on by chance into what is already spelt.
    const lastJoin = piece.start + (piece.shape === EMBEDDED ? 2 : 0);
    const opens = piece.start <= form.first;
    if (!opens && piece.shape !== EMBEDDED && !this.latest[piece.start]) return false;
    const read = rivals.read[piece.shape] as number;
    const bits = this.observedBits(piece, read);
    let evidence = opens ? bits - Math.log2(Math.max(1, read)) : -Infinity;
    for (let join = piece.start; join <= lastJoin; join++) {
      for (const chain of [this.strongest[join], this.latest[join]]) {
        if (!chain) continue;
        // What it takes to say which of the rivals since the last piece was meant.
        const choice = Math.log2(Math.max(1, read - (chain.read[piece.shape] as number)));
        evidence = Math.max(evidence, chain.evidence + bits - choice - Math.log2(1 + choice));
      }
    }
    // A piece that chance explains may ride on the others, but not for long.
    if (evidence < -MIN_BITS) return false;
    if (piece.end >= form.last) {
      const total = between(form.chance, form.first, form.last);
      return evidence >= Math.max(MIN_BITS, Math.min(IN_ORDER_BITS, total - 4), total / 4);
    }
    const chain = { evidence, read: rivals.read.slice() };
    this.latest[piece.end] = chain;
    if (evidence >= (this.strongest[piece.end]?.evidence ?? -Infinity)) this.strongest[piece.end] = chain;
    return false;
  }

  private addInAnyOrder(piece: Piece, rivals: Rivals): boolean {
    const { form, cover } = this;
    if (!piece.placesItself) return false;
    // Ordinary words in another order are ordinary text.
    if ((piece.isWord && form.inWord.every(Boolean)) || oddsOf(piece, rivals) < 1) return false;
    const share = (held: Piece) => oddsOf(held, rivals) / (held.end - held.start);
    let changed = false;
    for (let i = Math.max(piece.start, form.first); i < Math.min(piece.end, form.last); i++) {
      const held = cover[i];
      if (held && (held === piece || share(held) >= share(piece))) continue;
      if (!held) this.covered++;
      cover[i] = piece;
      changed = true;
    }
    if (!changed || this.covered < form.last - form.first) return false;
    const pieces = cover.slice(form.first, form.last) as Piece[];
    // A piece met early may since have been drowned by rivals.
    if (pieces.some((held) => oddsOf(held, rivals) < 1)) return false;
    const evidence = pieces.reduce((sum, held) => sum + share(held), 0);
    const isOwnCut = pieces.every((held) => held.isGroup && held.bits > MAX_WORD_BITS + 1);
    const total = between(form.chance, form.first, form.last);
    return evidence >= (isOwnCut ? MIN_BITS : Math.max(ANY_ORDER_BITS, total / 4));
  }
}
