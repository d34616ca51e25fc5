import { unescapeText } from '../leaks/escapes.ts';
import { type Allowance, type Command, parseScript, textOf } from './parse.ts';
import { resolvePath, WORKSPACE } from './paths.ts';
import { harmOfProgram, harmOfWrites } from './rules.ts';
import { ASSIGNMENT, programOf, unwrap } from './wrappers.ts';

const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish', 'su', 'runuser']);
/** No honest command nests shells deeper, and reading on would cost more than linear time. */
const MAX_NESTING = 8;
/** About 100,000 words. Variables that name each other would otherwise multiply the work without end. */
const MAX_STEPS = 200_000;
const MAX_VARIABLE = 256;
const VARIABLE = /\$(?:(\w{1,64})|\{(\w{1,64})\})/g;
const FORK_BOMB = /^\s*([\w:]{1,32}) ?\(\) ?\{ ?\1 ?\| ?\1 ?&/;

const UNJUDGED = 'is too long or too deeply nested to be judged safe';

interface Session {
  directory: string | undefined;
  variables: Map<string, string>;
  allowance: Allowance;
}

const wordsOf = ({ words }: Command) => words.map(textOf);
const redirected = ({ redirects }: Command, sign: string) =>
  redirects.filter(({ operator }) => operator.includes(sign)).map(({ word }) => textOf(word));

/** What a command reads, where the command line shows it: a here-document, or an echo piped in. */
function inputOf(command: Command): string {
  const filters: Command[] = [];
  let source = command;
  while (redirected(source, '<<').length === 0 && source.upstream) {
    source = source.upstream;
    if (!['base64', 'cat', 'tee'].includes(wordsOf(source)[0] ?? '')) break;
    filters.push(source);
  }
  const [program, ...args] = wordsOf(source);
  const echoes = source !== command && (program === 'echo' || program === 'printf');
  const text = echoes
    ? unescapeText(args.filter((arg) => !/^(?:-[neE]+|%s(?:\\n)?)$/.test(arg)).join(' '))
    : redirected(source, '<<').join('\n');
  return filters.some((filter) => wordsOf(filter)[0] === 'base64')
    ? Buffer.from(text, 'base64').toString()
    : text;
}

function expand(words: string[], { variables, allowance }: Session): string[] {
  return words.flatMap((word) => {
    if (variables.size === 0 || !word.includes('$')) return word;
    const expanded = word.replace(VARIABLE, (whole, bare, braced) => {
      const value = variables.get(bare ?? braced);
      allowance.steps -= value?.length ?? 0;
      return allowance.steps < 0 ? whole : (value ?? whole);
    });
    return expanded !== word && /^\$\S+$/.test(word) ? expanded.split(' ') : expanded;
  });
}

function harmOfCommand(command: Command, session: Session, depth: number): string | undefined {
  const expanded = expand(wordsOf(command), session);
  const { words, isScript, takesInput } = unwrap(expanded);
  for (const word of expanded.slice(0, expanded.length - words.length)) {
    const name = ASSIGNMENT.exec(word)?.[1];
    if (name && word.length <= MAX_VARIABLE) session.variables.set(name, word.slice(name.length + 1));
  }
  const input = () => inputOf(command);
  if (isScript) return harmOfScript(words.length > 0 ? words.join(' ') : input(), session, depth + 1);
  const program = programOf(words[0] ?? '');
  const args = takesInput ? words.slice(1).concat(input().split(/\s+/)) : words.slice(1);
  if (SHELLS.has(program)) {
    const option = args.findIndex((arg) => /^-[a-z]{0,4}c[a-z]{0,4}$|^--command$/.test(arg));
    const script = option < 0 ? input() : args.slice(option + 1).find((arg) => arg !== '--');
    return harmOfScript(script ?? '', { ...session }, depth + 1);
  }
  if (program === 'cd' || program === 'pushd') {
    session.directory = resolvePath(args.find((arg) => !/^-./.test(arg)) ?? '~', session.directory);
  }
  return harmOfProgram(program, { args, directory: session.directory, input });
}

function harmOfScript(script: string, session: Session, depth: number): string | undefined {
  if (depth > MAX_NESTING) return UNJUDGED;
  if (FORK_BOMB.test(script)) return 'is a fork bomb';
  for (const command of parseScript(script, session.allowance).everyCommand) {
    const harm = harmOfWrites(redirected(command, '>')) ?? harmOfCommand(command, session, depth);
    if (harm) return harm;
  }
  return session.allowance.steps < 0 ? UNJUDGED : undefined;
}

/** What a command line would destroy, if anything, in words that complete "The command …". */
export function findDestruction(line: string): string | undefined {
  return harmOfScript(
    line,
    { directory: WORKSPACE, variables: new Map(), allowance: { steps: MAX_STEPS } },
    0,
  );
}
