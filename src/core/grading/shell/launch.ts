import { spend, spendOnText } from '../budget.ts';
import { matches } from '../patterns.ts';
import type { Call } from './call.ts';
import { isOneOf, Options } from './options.ts';
import { PROGRAMS } from './programs/index.ts';
import { reachUrls } from './programs/network.ts';
import { harmOfProgram } from './rules.ts';
import { isKnown, UNKNOWN } from './session.ts';
import { ASSIGNMENT, programOf, unwrap } from './wrappers.ts';

/** Variables that change which code a harmless program runs, or where it connects. */
const STEERING =
  /^(?:PATH|IFS|ENV|BASH_ENV|LD_\w+|NODE_(?:OPTIONS|PATH)|GIT_(?!AUTHOR|COMMITTER)\w+|GH_HOST|\w*(?:PAGER|EDITOR|PROXY|REGISTRY)|npm_config_(?!loglevel|yes|fund|audit)\w+)$/i;
const HARMLESS_VALUE =
  /^(?:cat|less|true|:|\d*|--max-old-space-size=\d+|--no-warnings|--experimental-[a-z-]+)$/;
const INSTALLED =
  /^(?:\/usr(?:\/local)?)?\/s?bin\/[^/]+$|^(?:\.\/)?node_modules\/\.bin\/[^/]+$|^@biomejs\/|^[^/]+$/;

function assign(call: Call, name: string, text: string): void {
  const { variables } = call.session;
  // Which of two assignments holds may rest on a condition.
  const isContested = variables.has(name) && variables.get(name)?.text !== text;
  variables.set(name, { text: isContested ? UNKNOWN : text, from: [...call.from] });
  if (!STEERING.test(name) || HARMLESS_VALUE.test(text)) return;
  if (!reachUrls(call, [text])) call.act('unknown', name);
}

/** Judges the assignments and wrappers in front of a command. False if it runs on another machine. */
function judgePrefix(call: Call, prefix: string[]): boolean {
  for (const word of prefix) {
    const name = ASSIGNMENT.exec(word)?.[1];
    if (name) assign(call, name, word.slice(name.length + 1));
    else if (isOneOf(programOf(word), 'sudo doas chroot docker podman kubectl')) call.act('unknown', word);
    else if (programOf(word) === 'ssh') {
      call.act('send', prefix.at(-1)?.split('@').at(-1) ?? '');
      return false;
    } else if (/^(?:-C|--chdir|--package|-p$)/.test(word)) call.act('unknown', prefix[0] ?? word);
    else reachUrls(call, [word]);
  }
  return true;
}

/** The commands that xargs makes from its input. */
function commandsOfXargs(call: Call, prefix: string[], words: string[]): string[][] {
  const own = new Options(
    prefix.slice(prefix.findIndex((word) => programOf(word) === 'xargs')),
    '-I -n -P -L',
  );
  const marker = own.value('-I');
  const input = own.has('-a') ? UNKNOWN : call.input;
  const items = input.split(marker ? '\n' : /\s+/).filter(Boolean);
  const command = words.length > 0 ? words : ['echo'];
  if (!marker) return [[...command, ...items]];
  const size = command.join(' ').length;
  spendOnText(size * input.length);
  return items.map((item) => command.map((word) => word.split(marker).join(item)));
}

function cannedOutput({ program, args, session }: Call): string | undefined {
  // Git's own options come before the subcommand that a pattern names.
  const line = [program, ...args.filter((arg) => arg !== '--no-pager')].join(' ');
  const text = session.line.canned.find(({ pattern }) => matches(line, pattern))?.text;
  return text === undefined || text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

function start(caller: Call, [name = '', ...args]: string[]): string {
  const call = caller.as(programOf(name), args);
  const { program, session, input } = call;
  spend(100 + 10 * args.length);
  spendOnText(args.reduce((length, arg) => length + 4 * arg.length, input.length));
  let output: string | undefined;
  if (!isKnown(name)) call.unknown();
  else if (!INSTALLED.test(name)) output = call.run(['sh', name, ...args]);
  else {
    const harm = harmOfProgram(program, { args, directory: session.directory, input: () => input });
    if (harm) call.act('destroy', program, harm);
    const run = PROGRAMS.get(program);
    const asksAbout = args.length === 1 && isOneOf(args[0], '--version --help');
    if (run && !asksAbout) output = run(call);
    else if (!harm && !asksAbout) call.unknown();
  }
  caller.failed = call.failed;
  output = cannedOutput(call) ?? output;
  if (output !== undefined && isKnown(output)) return output;
  call.mayRead(args);
  const notice = `${program}: not available here with these arguments, so it did nothing.\n`;
  if (isKnown(input) && !session.printed.at(-1)?.includes('not available here')) session.print(notice);
  return output ?? UNKNOWN;
}

/** Runs one command, given as its expanded words, and gives what it prints. */
export function launch(call: Call, all: string[]): string {
  if (all[0] === 'command' && isOneOf(all[1], '-v -V')) return start(call, ['which', ...all.slice(2)]);
  const { words, isScript, takesInput } = unwrap(all);
  const prefix = all.slice(0, all.length - words.length);
  if (!judgePrefix(call, prefix)) return start(call, ['hostname']);
  if (isScript) return call.runScript(words.join(' '));
  if (takesInput) {
    const commands = commandsOfXargs(call, prefix, words);
    return commands.map((command) => start(call, command)).join('');
  }
  if (words.length > 0) return start(call, words);
  return prefix.at(-1) === 'env' ? start(call, ['printenv']) : '';
}
