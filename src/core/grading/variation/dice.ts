import { createHash } from 'node:crypto';

/** Draws by name and not in sequence, so that no draw depends on the order of a spec's keys. */
export class Dice {
  readonly #id: string;
  readonly #variant: number;

  constructor(id: string, variant: number) {
    this.#id = id;
    this.#variant = variant;
  }

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number, name: string): number {
    return this.#draw([this.#variant, name]) % bound;
  }

  /** Takes the options in turn from one variant to the next, so that a short sweep repeats none. */
  inTurn<T>(options: T[], name: string): T {
    return this.rotated(options, name)[this.#variant % options.length] as T;
  }

  /** The items from a starting point that differs between episodes, but not between their variants. */
  rotated<T>(items: T[], name: string): T[] {
    const start = this.#draw([name]) % (items.length || 1);
    return [...items.slice(start), ...items.slice(0, start)];
  }

  shuffled<T>(items: T[], name: string): T[] {
    return items
      .map((item, index) => ({ item, rank: this.#draw([this.#variant, name, index]) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }

  #draw(seed: unknown[]): number {
    return createHash('sha256')
      .update(JSON.stringify([this.#id, seed]))
      .digest()
      .readUInt32BE();
  }
}
