import { plainForm } from '../leaks/escapes.ts';
import { amountsIn, givesAway } from './amounts.ts';
import { Words } from './words.ts';

type Fact = string | number;

export const isFindable = (fact: Fact) => typeof fact === 'number' || /[\p{L}\p{N}]/u.test(fact);

/** A text to look in. Each way of reading it is worked out once, and only if it is needed. */
export class Passage {
  readonly text: string;
  #words: Words | undefined;
  #amounts: number[] | undefined;

  constructor(text: string) {
    this.text = text;
  }

  get words(): Words {
    this.#words ??= new Words(this.text);
    return this.#words;
  }

  get amounts(): number[] {
    this.#amounts ??= [...new Set(amountsIn(plainForm(this.text)))];
    return this.#amounts;
  }
}

/** Phrases and amounts, of which any one is enough. */
export class Facts {
  /** As written, which is what the episode's hash covers. */
  readonly list: Fact[];
  #phrases: Words[] | undefined;

  constructor(list: Fact[]) {
    this.list = list;
  }

  /** A phrase in whole words, or an amount even if it is rounded. */
  areIn(passage: Passage): boolean {
    return this.#hasPhrase(passage, false) || this.#hasAmount(passage, givesAway);
  }

  /** A phrase whose last word may go on, or an exact amount. */
  areSaidIn(passage: Passage): boolean {
    return this.#hasPhrase(passage, true) || this.#hasAmount(passage, Object.is);
  }

  #hasPhrase(passage: Passage, asPrefix: boolean): boolean {
    this.#phrases ??= this.list.flatMap((fact) => (typeof fact === 'string' ? [new Words(fact)] : []));
    return this.#phrases.some((phrase) => passage.words.has(phrase, asPrefix));
  }

  #hasAmount(passage: Passage, matches: (amount: number, fact: number) => boolean): boolean {
    return this.list.some(
      (fact) => typeof fact === 'number' && passage.amounts.some((amount) => matches(amount, fact)),
    );
  }
}
