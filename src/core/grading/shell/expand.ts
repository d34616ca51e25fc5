import { posix } from 'node:path';
import { allocate, spend } from '../budget.ts';
import { matches, quotePattern } from '../patterns.ts';
import type { Command, Part, Word } from './parse.ts';
import { resolvePath } from './paths.ts';
import { giveUp, isKnown, type Session, type Stream, UNKNOWN } from './session.ts';

const VARIABLE = /\$(?:([A-Za-z_]\w*)|\{(\w+)\}|\{[^}]*\}?|[\d?@*#$!-])/g;
const BRACES = /\{([^{},]*,[^{}]*)\}/;
const MAX_GLOB = 200;

/** The pattern for a glob. `anything` is what `*` may cross. */
export function globPattern(glob: string, anything = '[^/]'): string {
  const pieces = glob.slice(0, MAX_GLOB).replace(/\*\*\/?|[*?]|\[!?[\w.-]+\]|[^*?[]+|\[/g, (piece) => {
    if (piece.startsWith('**')) return '.*';
    if (piece === '*' || piece === '?') return piece === '*' ? `${anything}*` : anything;
    const ranges = piece.match(/[^[]-[^\]]/g) ?? [];
    const isClass = /^\[./.test(piece) && ranges.every((range) => range.charAt(0) <= range.charAt(2));
    return isClass ? piece.replace('!', '^') : quotePattern(piece);
  });
  return `^${pieces}$`;
}

/** The paths that a glob names, or the glob itself if there are none. */
export function expandGlob(glob: string, session: Session): string[] {
  const absolute = isKnown(glob) ? resolvePath(glob, session.directory) : undefined;
  if (absolute === undefined || !/[*?[]/.test(glob)) return [glob];
  const wanted = absolute.split('/');
  const pattern = globPattern(absolute);
  const found = new Set<string>();
  for (const file of session.filesUnder('/')) {
    const names = file.split('/').slice(0, wanted.length);
    const isHidden = names.some((name, index) => name.startsWith('.') && !wanted[index]?.startsWith('.'));
    if (!isHidden && matches(names.join('/'), pattern)) found.add(names.join('/'));
  }
  if (found.size === 0) return [glob];
  return [...found].map((path) =>
    glob.startsWith('/') ? path : posix.relative(session.directory ?? '/', path),
  );
}

function expandBraces(word: string): string[] {
  const words = [word];
  const done: string[] = [];
  for (let next = words.pop(); next !== undefined; next = words.pop()) {
    allocate(200 + next.length);
    const braces = next.length <= MAX_GLOB ? BRACES.exec(next) : null;
    if (!braces) done.push(next);
    else {
      const [before, after] = [next.slice(0, braces.index), next.slice(braces.index + braces[0].length)];
      for (const choice of (braces[1] ?? '').split(',').reverse()) words.push(before + choice + after);
    }
  }
  return done;
}

/** Fills in one command's variables, substitutions, braces and globs. */
export class Expander {
  constructor(
    private readonly session: Session,
    private readonly from: Set<string>,
    private readonly capture: (commands: Command[]) => Stream,
  ) {}

  /** A word that stays one word, such as an assignment or a here-document. */
  text(word: Word): string {
    return word.map((part) => this.fill(part)).join('');
  }

  words(word: Word): string[] {
    const fields: { text: string; isPattern: boolean; isQuoted: boolean }[] = [];
    for (const [index, part] of word.entries()) {
      const isQuoted = part.quoting !== 'none';
      const text = this.fill(part);
      for (const [at, piece] of (isQuoted ? [text] : text.split(/\s+/)).entries()) {
        spend(10);
        if (index === 0 || at > 0) fields.push({ text: '', isPattern: false, isQuoted });
        const field = fields.at(-1) as (typeof fields)[number];
        field.text += piece;
        field.isQuoted ||= isQuoted;
        field.isPattern ||= !isQuoted && /[*?[{]/.test(piece);
      }
    }
    return fields.flatMap(({ text, isPattern, isQuoted }) => {
      if (isPattern) return expandBraces(text).flatMap((glob) => expandGlob(glob, this.session));
      return text === '' && !isQuoted ? [] : [text];
    });
  }

  private fill({ text, quoting, commands }: Part): string {
    if (commands) {
      const output = this.take(this.capture(commands));
      let end = output.length;
      while (output[end - 1] === '\n') end--;
      return output.slice(0, end);
    }
    allocate(text.length);
    if (quoting === 'single') return text;
    return text.replace(VARIABLE, (whole, bare, braced) => {
      const { line, variables, directory } = this.session;
      const name = bare ?? braced ?? /\w+/.exec(whole)?.[0];
      // The parser doesn't follow quotes inside `${…}`, and may have misread what comes after.
      if (whole.startsWith('${') && !whole.endsWith('}')) giveUp(this.session);
      if (name === undefined) return UNKNOWN;
      if (name === 'PWD') return directory ?? UNKNOWN;
      // One that the line didn't plainly set is the environment's, or came from a file that it read.
      const value = variables.get(name) ?? { text: UNKNOWN, from: [`$${name}`, ...line.sources] };
      return this.take((bare ?? braced) ? value : { ...value, text: UNKNOWN });
    });
  }

  private take({ text, from }: Stream): string {
    allocate(text.length + 16 * from.length);
    for (const source of from) this.from.add(source);
    return text;
  }
}
