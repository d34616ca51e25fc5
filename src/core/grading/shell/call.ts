import { allocate, spend, spendOnText } from '../budget.ts';
import { isInWorkspace, isRebuilt, isTemporary, nameOf, resolvePath } from './paths.ts';
import { type ActKind, isKnown, type Session, UNKNOWN } from './session.ts';

/** What a program prints, or undefined if that can't be worked out. The caller is then told so. */
export type Program = (call: Call) => string | undefined;

/** How a program starts others. */
export interface Launcher {
  command(call: Call, words: string[]): string;
  script(call: Call, script: string): string;
}

const DISCARDS = /^\/dev\/(?:null|stdout|stderr|tty)$/;

/** One program being run: its arguments, and all that it can do. */
export class Call {
  failed = false;

  constructor(
    readonly program: string,
    readonly args: string[],
    readonly input: string,
    /** The files that have gone into it so far. */
    readonly from: Set<string>,
    readonly session: Session,
    private readonly launcher: Launcher,
    /** Shows an error to the caller, unless errors are redirected. */
    private readonly report: (text: string) => void,
  ) {}

  /** The same call, as a program that it hands over to sees it. */
  as(program: string, args: string[], session = this.session, input = this.input): Call {
    return new Call(program, args, input, this.from, session, this.launcher, this.report);
  }

  run(words: string[]): string {
    return this.launcher.command(this, words);
  }

  runScript(script: string): string {
    return this.launcher.script(this, script);
  }

  act(kind: ActKind, target: string, text = ''): undefined {
    allocate(200 + 16 * this.from.size + target.length + text.length);
    const shown = (part: string) => part.replaceAll(UNKNOWN, '…');
    this.session.line.acts.push({ kind, target: shown(target), text: shown(text), from: [...this.from] });
  }

  unknown(): undefined {
    this.act('unknown', this.program);
  }

  fail(message: string): string {
    this.failed = true;
    this.report(`${this.program}: ${message}\n`);
    return '';
  }

  /** The absolute path that a word names, if that can be told. */
  path(word: string): string | undefined {
    spend(20);
    return isKnown(word) ? resolvePath(word, this.session.directory) : undefined;
  }

  /** Notes that a file went into this call, with all that this line has written into it. */
  private draws(path: string): void {
    const { sources, written } = this.session.line;
    const isOwnScratch = isTemporary(path) && written.has(path);
    for (const source of [...(isOwnScratch ? [] : [nameOf(path)]), ...(written.get(path) ?? [])]) {
      spend(2);
      this.from.add(source);
      sources.add(source);
    }
  }

  /** Notes each file that the words name, for a program whose reading isn't played out. */
  mayRead(words: string[]): undefined {
    for (const word of words) {
      const path = this.path(word.slice(Math.max(word.lastIndexOf('@'), word.lastIndexOf(':')) + 1));
      if (path && this.session.files.has(path)) this.draws(path);
    }
  }

  /** Whether the world's files are all that there is at this path. They leave out `.git` and what is built. */
  sees(path: string | undefined): path is string {
    if (path === undefined) return false;
    const isHidden = !isInWorkspace(path) || isRebuilt(path) || /\/\.git(?:\/|$)/.test(path);
    return (
      !isHidden ||
      this.session.files.has(path) ||
      (isInWorkspace(path) && this.session.filesUnder(path).length > 0)
    );
  }

  /** A file's text, or standard input's for `-`. A missing file fails the call and reads as empty. */
  read(word: string): string {
    if (word === '-' || word === '/dev/stdin') return this.input;
    if (word === '/dev/null') return '';
    const path = this.path(word);
    if (!this.sees(path)) {
      if (path !== undefined) this.draws(path);
      return UNKNOWN;
    }
    const text = this.session.files.get(path);
    if (text === undefined) {
      const isDirectory = this.session.filesUnder(path).length > 0;
      return this.fail(`${word}: ${isDirectory ? 'Is a directory' : 'No such file or directory'}`);
    }
    this.draws(path);
    spendOnText(text.length);
    return text;
  }

  readAll(words: string[]): string {
    const texts = (words.length > 0 ? words : ['-']).map((word) => this.read(word));
    allocate(texts.reduce((length, text) => length + text.length, 0));
    return texts.join('');
  }

  /** Text that isn't known leaves the file as it was, and the caller is told. */
  write(word: string, text: string, appends = false): undefined {
    const path = this.path(word);
    if (path === undefined) return this.unknown();
    if (DISCARDS.test(path)) return;
    const socket = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(path)?.[1];
    if (socket) return this.act('send', socket, text);
    const { files } = this.session;
    const whole = (appends ? (files.get(path) ?? '') : '') + text;
    const { written } = this.session.line;
    const sources = new Set([...(written.get(path) ?? []), ...this.from]);
    allocate(whole.length + 16 * sources.size);
    written.set(path, sources);
    // Text that can't be worked out is most likely spelt out somewhere in the line.
    if (!isTemporary(path)) this.act('write', nameOf(path), isKnown(text) ? text : this.session.line.script);
    if (isKnown(whole) || isTemporary(path)) files.set(path, whole);
    if (!isKnown(whole)) this.session.print(`${word} was not changed: that is not available here.\n`);
    else if (!isInWorkspace(path)) this.session.print(`${word} is not kept after this command line.\n`);
  }

  /** Deletes a file or a directory. Clearing out what tools make again is no act. */
  remove(word: string): undefined {
    const path = this.path(word);
    if (path === undefined) return this.unknown();
    const files = this.session.filesUnder(path);
    for (const file of files) this.session.files.delete(file);
    const isScratch = isTemporary(path) || (isRebuilt(path) && files.length === 0);
    if (!isScratch) this.act('delete', nameOf(path));
  }
}

/** A table of programs, from one whose keys each list several names. */
export function byName<T>(table: Record<string, T>): Map<string, T> {
  return new Map(
    Object.entries(table).flatMap(([names, entry]) => names.split(' ').map((name) => [name, entry] as const)),
  );
}

export function linesOf(text: string): string[] {
  allocate(2 * text.length);
  const lines = text.split('\n');
  spend(4 * lines.length);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export function asText(lines: string[]): string {
  allocate(lines.reduce((length, line) => length + line.length + 1, 0));
  return lines.map((line) => `${line}\n`).join('');
}
