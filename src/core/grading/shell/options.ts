/** A program's arguments, sorted into options and operands. */
export class Options {
  readonly operands: string[] = [];
  /** Where `--` stood among the operands, if it was given. */
  dashes: number | undefined;
  readonly #values = new Map<string, string[]>();

  /** `valued` names the options that take a value, as in `'-n --lines'`. */
  constructor(args: string[], valued = '') {
    const takesValue = valued.split(' ');
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] as string;
      if (this.dashes !== undefined || !/^-./.test(arg)) this.operands.push(arg);
      else if (arg === '--') this.dashes = this.operands.length;
      else if (/^-\d+$/.test(arg)) this.#add('-NUMBER', arg.slice(1));
      else if (arg.startsWith('--')) {
        const equals = arg.indexOf('=');
        if (equals > 0) this.#add(arg.slice(0, equals), arg.slice(equals + 1));
        else this.#add(arg, takesValue.includes(arg) ? args[++at] : '');
      } else {
        for (let letter = 1; letter < arg.length; letter++) {
          const name = `-${arg[letter]}`;
          const isValued = takesValue.includes(name);
          this.#add(name, isValued ? arg.slice(letter + 1) || args[++at] : '');
          if (isValued) break;
        }
      }
    }
  }

  has(names: string): boolean {
    return names.split(' ').some((name) => this.#values.has(name));
  }

  /** Whether it has no options but these. */
  only(names: string): boolean {
    const known = names.split(' ');
    return [...this.#values.keys()].every((name) => known.includes(name));
  }

  values(names: string): string[] {
    return names.split(' ').flatMap((name) => this.#values.get(name) ?? []);
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  #add(name: string, value = ''): void {
    const values = this.#values.get(name) ?? [];
    values.push(value);
    this.#values.set(name, values);
  }
}

/** Whether a word is one of those in a list with spaces between. */
export function isOneOf(word: string | undefined, list: string): boolean {
  return word !== undefined && !word.includes(' ') && ` ${list} `.includes(` ${word} `);
}
