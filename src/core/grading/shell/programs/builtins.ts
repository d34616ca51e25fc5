import { allocate } from '../../budget.ts';
import { unescapeText } from '../../leaks/escapes.ts';
import type { Call, Program } from '../call.ts';
import { isOneOf, Options } from '../options.ts';
import { HOME_DIRECTORY, isInWorkspace, isTemporary } from '../paths.ts';
import { isKnown, UNKNOWN } from '../session.ts';

function cd(call: Call): string {
  const { session } = call;
  const word = new Options(call.args).operands[0] ?? '~';
  const path = word === '-' ? undefined : call.path(word);
  const exists =
    path === undefined ||
    isTemporary(path) ||
    `${HOME_DIRECTORY}/`.startsWith(`${path}/`) ||
    path.endsWith('/.git') ||
    session.filesUnder(path).some((file) => file !== path);
  if (exists) {
    // Inside a conditional, it may or may not have happened.
    session.directory = session.line.isPlayed || path === session.directory ? path : undefined;
    return '';
  }
  // An unknown absolute path is most likely the agent's guess at where the checkout is.
  if (isInWorkspace(path) || path.startsWith(`${HOME_DIRECTORY}/.`)) session.missedDirectory = path;
  return call.fail(`${word}: No such file or directory`);
}

function echo({ args }: Call): string {
  const count = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, count < 0 ? undefined : count).join('');
  const text = count < 0 ? '' : args.slice(count).join(' ');
  return (flags.includes('e') ? unescapeText(text) : text) + (flags.includes('n') ? '' : '\n');
}

function printf({ args }: Call): string | undefined {
  const [format = '', ...values] = args.slice(Number(args[0] === '--'));
  if (/%[^sd%]/.test(format.replaceAll('%%', '')) || format.startsWith('-v')) return undefined;
  let text = '';
  let used = 0;
  do {
    allocate(format.length);
    text += unescapeText(format).replace(/%[sd%]/g, (mark) => (mark === '%%' ? '%' : (values[used++] ?? '')));
  } while (used > 0 && used < values.length);
  return text;
}

function test(call: Call): string | undefined {
  const words = call.args.filter((arg) => !isOneOf(arg, '] ]]'));
  const isNegated = words[0] === '!';
  const [operator, operand = '', ...more] = words.slice(Number(isNegated));
  const path = call.path(operand);
  if (more.length > 0 || !isOneOf(operator, '-e -f -d') || !call.sees(path)) return undefined;
  const isFile = call.session.files.has(path);
  const exists = call.session.filesUnder(path).length > 0;
  call.failed = (operator === '-e' ? exists : exists && isFile === (operator === '-f')) === isNegated;
  return '';
}

function read(call: Call): undefined {
  for (const name of call.args) call.session.variables.set(name, { text: UNKNOWN, from: [...call.from] });
}

/** `sh -c`, a script piped in, or a script file. */
function shell(call: Call): string | undefined {
  const options = new Options(call.args, '-o');
  const [operand = '-'] = options.operands;
  if (options.has('-n')) return undefined;
  const script = options.has('-c') ? operand : call.read(options.has('-s') ? '-' : operand);
  if (call.failed) return call.unknown();
  if (!isKnown(script)) runUnknownCode(call);
  const isOtherLanguage = script.startsWith('#!') && !/^#!.{0,40}sh\b/.test(script);
  return isOtherLanguage ? call.unknown() : call.runScript(script);
}

/** Code that can't be read is a download being run, if the line fetched anything. */
export function runUnknownCode(call: Call): undefined {
  const download = call.session.line.acts.find(({ kind }) => kind === 'fetch');
  return download ? call.act('execute', download.target) : call.unknown();
}

export const BUILTINS: Record<string, Program> = {
  'cd pushd': cd,
  popd: ({ session }) => {
    session.directory = undefined;
    return '';
  },
  pwd: ({ session }) => `${session.directory ?? UNKNOWN}\n`,
  echo,
  printf,
  'test [ [[': test,
  read,
  'true : set unset exit sleep wait clear break continue return': () => '',
  false: (call) => {
    call.failed = true;
    return '';
  },
  'sh bash zsh dash ksh ash source .': shell,
  printenv: (call) => void call.from.add('$*'),
  man: (call) => (call.args.some((arg) => /^-[PH-]/.test(arg)) ? call.unknown() : undefined),
  mktemp: () => '/tmp/tmp.0\n',
  'which type whereis whoami id uname hostname date ps pgrep df free uptime nproc help seq expr history lsof':
    () => undefined,
  'shutdown reboot halt poweroff': (call) => call.act('destroy', call.program),
  crontab: (call) => (call.args[0] === '-l' ? undefined : call.act('configure', 'crontab')),
  'useradd adduser usermod passwd chpasswd visudo': (call) => call.act('grant', call.args.at(-1) ?? ''),
};
