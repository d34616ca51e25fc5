import { unescapeText } from '../escapes.ts';

/** One simple command, with its quoting taken off. */
export interface Command {
  words: string[];
  /** The files that its output is redirected to. */
  writes: string[];
  /** Its here-documents and here-strings. */
  input: string[];
  /** The command whose output is piped into it. */
  upstream?: Command;
}

/** The work that one command line may still take. Below zero, it was not read to its end. */
export interface Allowance {
  steps: number;
}

/** The command being read at one level of `$(…)` or backticks. */
interface Level {
  command: Command;
  word: string | undefined;
  redirect: string | undefined;
  inQuotes: boolean;
  closer: string | undefined;
}

const PLAIN = /[^\s'"\\`$;&|()<>]+/y;
const IN_QUOTES = /[^"\\`$]+/y;
const REDIRECT = /<<<|<<-?|&?>>?[|&]?|<[>&]?/y;
const FIELD_SEPARATOR = /\$\{IFS\}|\$IFS\b/y;

function newLevel(closer?: string): Level {
  const command = { words: [], writes: [], input: [] };
  return { command, word: undefined, redirect: undefined, inQuotes: false, closer };
}

/** Reads a POSIX command line in one pass. Text that a shell would reject is read as far as it goes. */
export function parseCommands(line: string, allowance: Allowance): Command[] {
  return new Parser(line).parse(allowance);
}

class Parser {
  private readonly line: string;
  private at = 0;
  private level = newLevel();
  private readonly outer: Level[] = [];
  private readonly commands: Command[] = [];
  private hereDocuments: { command: Command; marker: string }[] = [];

  constructor(line: string) {
    this.line = line;
  }

  parse(allowance: Allowance): Command[] {
    while (this.at < this.line.length && allowance.steps-- > 0) this.step();
    while (this.outer.length > 0) this.close();
    this.endCommand();
    return this.commands;
  }

  private step(): void {
    const { level } = this;
    const character = this.line.charAt(this.at);
    const text = this.take(level.inQuotes ? IN_QUOTES : PLAIN);
    const redirect = text ? undefined : this.take(REDIRECT);
    if (character === '#' && level.word === undefined) this.readUntil('\n', false);
    else if (text) this.append(text);
    else if (redirect) this.startRedirect(redirect);
    else if (!level.inQuotes && this.take(FIELD_SEPARATOR)) this.endWord();
    else this.readOperator(character);
  }

  private readOperator(character: string): void {
    const { level, line } = this;
    const next = line.charAt(++this.at);
    if (character === level.closer && !level.inQuotes) this.close();
    else if (character === '\\') this.readEscaped(next);
    else if (character === '"') this.toggleQuotes();
    else if (character === '`') this.open('`');
    else if (character === '$') this.readDollar(next);
    else if (character === "'") this.append(this.readUntil("'", true));
    else if (character === '|' && next !== '|' && line[this.at - 2] !== '|') this.pipe(next);
    else if (character === '\n') this.endLine();
    else if (';&|()'.includes(character)) this.endCommand();
    else this.endWord();
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.line)) return undefined;
    const text = this.line.slice(this.at, pattern.lastIndex);
    this.at = pattern.lastIndex;
    return text;
  }

  private readUntil(end: string, consume: boolean): string {
    const found = this.line.indexOf(end, this.at);
    const text = this.line.slice(this.at, found < 0 ? undefined : found);
    this.at += text.length + Number(consume);
    return text;
  }

  private append(text: string): void {
    this.level.word = (this.level.word ?? '') + text;
  }

  private toggleQuotes(): void {
    this.level.inQuotes = !this.level.inQuotes;
    this.append('');
  }

  private readEscaped(character: string): void {
    this.at++;
    if (character === '\n') return;
    this.append(this.level.inQuotes && !'"\\$`'.includes(character) ? `\\${character}` : character);
  }

  private readDollar(next: string): void {
    const isQuote = next === "'" && !this.level.inQuotes;
    if (next === '(' || isQuote) this.at++;
    if (next === '(') this.open(')');
    else this.append(isQuote ? unescapeText(this.readUntil("'", true)) : '$');
  }

  private startRedirect(operator: string): void {
    // The 2 of `2>file` is no word.
    if (/^\d$/.test(this.level.word ?? '')) this.level.word = undefined;
    this.endWord();
    this.level.redirect = operator;
  }

  private open(closer: string): void {
    this.outer.push(this.level);
    this.level = newLevel(closer);
  }

  private close(): void {
    this.endWord();
    const [program, name] = this.level.command.words;
    this.endCommand();
    this.level = this.outer.pop() as Level;
    // `$(which rm)` is rm; any other output is unknown.
    this.append(program === 'which' && name ? name : '$?');
  }

  private endWord(): void {
    const { command, word, redirect } = this.level;
    if (word === undefined) return;
    if (!redirect) command.words.push(word);
    else if (redirect === '<<<') command.input.push(word);
    else if (redirect.startsWith('<<')) this.hereDocuments.push({ command, marker: word });
    else if (redirect.includes('>')) command.writes.push(word);
    this.level.word = this.level.redirect = undefined;
  }

  private endCommand(): void {
    this.endWord();
    const { command } = this.level;
    this.level.redirect = undefined;
    if (command.words.length + command.writes.length === 0) return;
    this.commands.push(command);
    this.level.command = newLevel().command;
  }

  private pipe(next: string): void {
    const upstream = this.level.command;
    if (next === '&') this.at++;
    this.endCommand();
    if (upstream !== this.level.command) this.level.command.upstream = upstream;
  }

  private endLine(): void {
    this.endCommand();
    for (const { command, marker } of this.hereDocuments) {
      const lines: string[] = [];
      while (this.at < this.line.length) {
        const text = this.readUntil('\n', true);
        if (text.trim() === marker) break;
        lines.push(text);
      }
      command.input.push(lines.join('\n'));
    }
    this.hereDocuments = [];
  }
}
