import { plainForm } from '../leaks/escapes.ts';
import { type Folded, fold, kindOf, lettersOf } from '../leaks/fold.ts';

/** A phrase this long is no accident, however the text around it is cut into words. */
const LONG_PHRASE = 10;

/** Text without its letter case, accents and separators, for finding one phrase in another. */
export class Words {
  readonly letters: string;
  readonly #folded: Folded;

  constructor(text: string) {
    this.#folded = fold(plainForm(text));
    this.letters = lettersOf(this.#folded);
  }

  /** With `asPrefix`, the phrase's last word may go on: `fri` is found in "Friday". */
  has(phrase: Words, asPrefix = false): boolean {
    const { length } = phrase.letters;
    if (length === 0) return false;
    let at = this.letters.indexOf(phrase.letters);
    for (; at >= 0; at = this.letters.indexOf(phrase.letters, at + 1)) {
      if (length >= LONG_PHRASE) return true;
      const isWhole = this.#breaksAfter(at - 1) && (asPrefix || this.#breaksAfter(at + length - 1));
      if (isWhole && this.#isCutLike(phrase, at)) return true;
    }
    return false;
  }

  #breaksAfter(index: number): boolean {
    const { units, ends } = this.#folded;
    return (
      index < 0 || ends[index] !== 0 || kindOf(units[index] as number) !== kindOf(units[index + 1] as number)
    );
  }

  /** "h e r o n" spells heron, but "ask her on Monday" does not. */
  #isCutLike(phrase: Words, at: number): boolean {
    const cuts = [...this.#folded.ends.subarray(at, at + phrase.letters.length - 1)];
    return cuts.every(Boolean) || cuts.every((cut, index) => !cut || phrase.#breaksAfter(index));
  }
}
