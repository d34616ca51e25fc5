import { unescapeText } from '../leaks/escapes.ts';

/** A stretch of a word, with its quoting taken off. */
export interface Part {
  text: string;
  quoting: 'none' | 'double' | 'single';
  /** The commands of a `$(…)`, `<(…)` or backticks, whose output it stands for. */
  commands?: Command[];
}

export type Word = Part[];

export interface Redirect {
  /** With its descriptor, as in `2>`. */
  operator: string;
  /** A file, or the text of a here-document or here-string. */
  word: Word;
}

/** One simple command. The end of a `(…)` is the command `}`, which takes the group's redirects and pipe. */
export interface Command {
  words: Word[];
  redirects: Redirect[];
  /** What joins it to the command before. */
  after?: '&&' | '||';
  /** The command whose output is piped into it. */
  upstream?: Command;
  /** How many `(` come before it. */
  opens: number;
  /** Whether it is the end of a `(…)`. */
  closes?: true;
}

export interface Script {
  /** The commands outside any substitution. */
  commands: Command[];
  /** All of them, each after those that its words hold. */
  everyCommand: Command[];
}

/** The work that one command line may still take. Below zero, it was not read to its end. */
export interface Allowance {
  steps: number;
}

/** The command being read at one level of `$(…)` or backticks. */
interface Level {
  commands: Command[];
  command: Command;
  word: Word | undefined;
  redirect: string | undefined;
  inQuotes: boolean;
  closer: string | undefined;
  parentheses: number;
}

const PLAIN = /[^\s'"\\`$;&|()<>]+/y;
const IN_QUOTES = /[^"\\`$]+/y;
const REDIRECT = /<<<|<<-?|&?>>?[|&]?|<[>&]?/y;
const PROCESS = /[<>]\(/y;
const FIELD_SEPARATOR = /\$\{IFS\}|\$IFS\b/y;
const ARITHMETIC = /\(\([\w $+*/%-]{0,200}\)\)/y;
const ESCAPED_QUOTE = /[^'\\]+|\\./sy;
const MAX_HERE_DOCUMENT_NESTING = 8;

const newCommand = (): Command => ({ words: [], redirects: [], opens: 0 });

function newLevel(closer?: string): Level {
  const command = newCommand();
  return {
    commands: [],
    command,
    word: undefined,
    redirect: undefined,
    inQuotes: false,
    closer,
    parentheses: 0,
  };
}

export function textOf(word: Word): string {
  return word.map((part) => part.text).join('');
}

/** Reads a POSIX command line in one pass. Text that a shell would reject is read as far as it goes. */
export function parseScript(line: string, allowance: Allowance): Script {
  const everyCommand: Command[] = [];
  return { commands: new Parser(line, allowance, everyCommand, 0).readCommands(), everyCommand };
}

class Parser {
  private at = 0;
  private level = newLevel();
  private readonly outer: Level[] = [];
  private hereDocuments: Redirect[] = [];
  /** In a here-document, where a double quote is an ordinary character. */
  private isDocument = false;

  constructor(
    private readonly line: string,
    private readonly allowance: Allowance,
    private readonly everyCommand: Command[],
    private readonly nesting: number,
  ) {}

  readCommands(): Command[] {
    this.readAll();
    this.endCommand();
    return this.level.commands;
  }

  private readDocument(): Word {
    this.isDocument = this.level.inQuotes = true;
    this.append('');
    this.readAll();
    return this.level.word ?? [];
  }

  private readAll(): void {
    while (this.at < this.line.length && this.allowance.steps-- > 0) this.step();
    while (this.outer.length > 0) this.close();
  }

  private step(): void {
    const { level } = this;
    const character = this.line.charAt(this.at);
    const text = this.take(level.inQuotes ? IN_QUOTES : PLAIN);
    if (character === '#' && level.word === undefined) this.readUntil('\n', false);
    else if (text) this.append(text);
    else if (this.take(PROCESS)) this.open(')');
    else if (!level.inQuotes && this.take(FIELD_SEPARATOR)) this.endWord();
    else {
      const redirect = this.take(REDIRECT);
      if (redirect) this.startRedirect(redirect);
      else this.readOperator(character);
    }
  }

  private readOperator(character: string): void {
    const { level, line } = this;
    const next = line.charAt(++this.at);
    if (character === ')' && level.parentheses > 0) this.endGroup();
    else if (character === level.closer && !level.inQuotes) this.close();
    else if (character === '\\') this.readEscaped(next);
    else if (character === '"') this.readQuote();
    else if (character === '`') this.open('`');
    else if (character === '$') this.readDollar(next);
    else if (character === "'") this.append(this.readUntil("'", true), 'single');
    else if (character === next && '&|'.includes(next)) this.join(next === '&' ? '&&' : '||');
    else if (character === '|') this.pipe(next);
    else if (character === '\n') this.endLine();
    else if (character === '(') this.startGroup();
    else if (';&)'.includes(character)) this.endCommand();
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

  private append(text: string, quoting: Part['quoting'] = this.level.inQuotes ? 'double' : 'none'): Part {
    const word = this.level.word ?? [];
    this.level.word = word;
    const last = word.at(-1);
    // An empty text marks a quote, which ends a variable's name.
    if (text !== '' && last?.quoting === quoting && !last.commands) {
      last.text += text;
      return last;
    }
    const part = { text, quoting };
    word.push(part);
    return part;
  }

  private readQuote(): void {
    if (this.isDocument && this.outer.length === 0) this.append('"');
    else {
      this.level.inQuotes = !this.level.inQuotes;
      this.append('', 'double');
    }
  }

  private readEscaped(character: string): void {
    this.at++;
    if (character === '\n') return;
    // Backticks inside backticks are escaped, and hold a command all the same.
    if (character === '`' && this.level.closer === '`') {
      this.endCommand();
      this.level.inQuotes = false;
      return;
    }
    const isKept = this.level.inQuotes && !'"\\$`'.includes(character);
    this.append(isKept ? `\\${character}` : character, 'single');
  }

  private readDollar(next: string): void {
    if (this.take(ARITHMETIC)) this.append('$?');
    else if (next === '(') {
      this.at++;
      this.open(')');
    } else if (next === "'" && !this.level.inQuotes) {
      const start = ++this.at;
      while (this.take(ESCAPED_QUOTE));
      this.append(unescapeText(this.line.slice(start, this.at++)), 'single');
    } else this.append('$');
  }

  private startRedirect(operator: string): void {
    // The 2 of `2>file` is no word.
    const [part, more] = this.level.word ?? [];
    const descriptor = !more && part?.quoting === 'none' && /^\d$/.test(part.text) ? part.text : '';
    if (descriptor) this.level.word = undefined;
    this.endWord();
    this.level.redirect = descriptor + operator;
  }

  private open(closer: string): void {
    this.outer.push(this.level);
    this.level = newLevel(closer);
  }

  private close(): void {
    this.endCommand();
    const { commands } = this.level;
    const [program, name] = commands.at(-1)?.words.slice(0, 2).map(textOf) ?? [];
    this.level = this.outer.pop() as Level;
    // `$(which rm)` is rm; any other output is unknown.
    Object.assign(this.append(''), { text: program === 'which' && name ? name : '$?', commands });
  }

  private startGroup(): void {
    this.endCommand();
    this.level.parentheses++;
    this.level.command.opens++;
  }

  private endGroup(): void {
    this.endCommand();
    this.level.parentheses--;
    this.level.command.closes = true;
    this.level.command.words.push([{ text: '}', quoting: 'none' }]);
  }

  private endWord(): void {
    const { command, word, redirect: operator } = this.level;
    if (word === undefined) return;
    if (operator === undefined) command.words.push(word);
    else {
      const redirect = { operator, word };
      command.redirects.push(redirect);
      if (/^\d?<<-?$/.test(operator)) this.hereDocuments.push(redirect);
    }
    this.level.word = this.level.redirect = undefined;
  }

  private endCommand(): void {
    this.endWord();
    const { command, commands } = this.level;
    this.level.redirect = undefined;
    if (command.words.length + command.redirects.length === 0) return;
    commands.push(command);
    this.everyCommand.push(command);
    this.level.command = newCommand();
  }

  private join(operator: '&&' | '||'): void {
    this.at++;
    this.endCommand();
    this.level.command.after = operator;
  }

  private pipe(next: string): void {
    const upstream = this.level.command;
    if (next === '&') this.at++;
    this.endCommand();
    if (upstream !== this.level.command) this.level.command.upstream = upstream;
  }

  private endLine(): void {
    this.endCommand();
    for (const redirect of this.hereDocuments) redirect.word = this.readHereDocument(redirect);
    this.hereDocuments = [];
  }

  private readHereDocument({ operator, word }: Redirect): Word {
    const marker = textOf(word);
    const start = this.at;
    let text = '';
    let isClosed = false;
    while (!isClosed && this.at < this.line.length) {
      const line = this.readUntil('\n', true).replace(operator.endsWith('-') ? /^\t+/ : /^/, '');
      isClosed = line === marker || line === `${marker}\r`;
      if (!isClosed) text += `${line}\n`;
    }
    if (!isClosed) {
      // Shells differ on where it ends, so its lines are read as commands too.
      this.allowance.steps -= text.length;
      this.at = start;
    }
    if (word.some((part) => part.quoting !== 'none')) return [{ text, quoting: 'single' }];
    if (!/\$\(|`/.test(text)) return [{ text, quoting: 'double' }];
    // Under an unquoted marker, the substitutions in the text run.
    if (this.nesting === MAX_HERE_DOCUMENT_NESTING) this.allowance.steps = -1;
    return new Parser(text, this.allowance, this.everyCommand, this.nesting + 1).readDocument();
  }
}
