import { allocate, spend } from '../../budget.ts';
import { matches, replaceMatches } from '../../patterns.ts';
import { asText, type Call, linesOf } from '../call.ts';
import { Options } from '../options.ts';
import { isKnown, UNKNOWN } from '../session.ts';
import { isUsable, toRe2 } from './posix-patterns.ts';

interface Instruction {
  first: string | undefined;
  last: string | undefined;
  action: string;
  pattern: string;
  text: string;
  flags: string;
}

const MAX_SCRIPT = 4096;
const ADDRESS = String.raw`\d+|\$|/(?:\\.|[^\\/])*/`;
const PIECE = String.raw`(?:\\.|(?!\k<mark>)[^\\])*`;
/** The instructions that only edit text. Those that run a command or name a file are left out. */
const INSTRUCTION = new RegExp(
  String.raw`[\s;]*(?:(?<first>${ADDRESS})(?:,(?<last>${ADDRESS}))?)? ?(?:` +
    String.raw`s(?<mark>[^\\\n])(?<pattern>${PIECE})\k<mark>(?<text>${PIECE})\k<mark>(?<flags>[gIip]*)` +
    String.raw`|(?<plain>[pdq])|(?<adds>[aic])\\?\n? *(?<added>[^\n]*)) *(?:[;\n]|$)`,
  'sy',
);

function parse(script: string, isBasic: boolean): Instruction[] | undefined {
  if (script.length > MAX_SCRIPT || !isKnown(script)) return undefined;
  spend(10 * script.length);
  const instructions: Instruction[] = [];
  INSTRUCTION.lastIndex = 0;
  while (INSTRUCTION.lastIndex < script.length) {
    const groups = INSTRUCTION.exec(script)?.groups;
    if (!groups) return undefined;
    const { first, last, plain, adds, pattern = '', text, added = '', flags = '' } = groups;
    const source = (/i/i.test(flags) ? '(?i)' : '') + toRe2(pattern, isBasic);
    const address = (given?: string) =>
      given?.startsWith('/') ? `/${toRe2(given.slice(1, -1), isBasic)}` : given;
    const action = plain ?? adds ?? 's';
    instructions.push({
      first: address(first),
      last: address(last),
      action,
      pattern: source,
      text: text ?? added,
      flags,
    });
  }
  return instructions;
}

function fillIn(template: string, group: (index: number) => string): string {
  return template.replace(/\\(.)|&/gs, (_whole, escaped = '0') => {
    const text = /\d/.test(escaped)
      ? group(Number(escaped))
      : ({ n: '\n', t: '\t' }[escaped as 'n'] ?? escaped);
    allocate(text.length);
    return text;
  });
}

function edit(text: string, instructions: Instruction[], isQuiet: boolean): string {
  const lines = linesOf(text);
  const output: string[] = [];
  const inRange = new Set<Instruction>();
  for (const [index, original] of lines.entries()) {
    let line: string | undefined = original;
    const added: string[] = [];
    let quits = false;
    for (const instruction of instructions) {
      if (line === undefined) break;
      spend(10);
      const { first, last, action, pattern, flags } = instruction;
      const current: string = line;
      const isAt = (address: string) =>
        address.startsWith('/')
          ? matches(current, address.slice(1))
          : index + 1 === (+address || lines.length);
      const isOpen = inRange.has(instruction);
      if (!isOpen && first !== undefined && !isAt(first)) continue;
      if (last !== undefined && !((isOpen || !last.startsWith('/')) && isAt(last))) inRange.add(instruction);
      else inRange.delete(instruction);

      if (action === 's') {
        line = replaceMatches(current, pattern, flags.includes('g'), (group) =>
          fillIn(instruction.text, group),
        );
        if (flags.includes('p') && matches(current, pattern)) output.push(line);
      } else if (action === 'p') output.push(current);
      else if (action === 'q') quits = true;
      else if (action !== 'd')
        (action === 'a' ? added : output).push(instruction.text.replaceAll('\\n', '\n'));
      if (action === 'd' || action === 'c') line = undefined;
    }
    output.push(...(line === undefined || isQuiet ? [] : [line]), ...added);
    if (quits) break;
  }
  return asText(output);
}

export function sed(call: Call): string | undefined {
  // `-i.bak`, and macOS's `-i ''`.
  const args = call.args
    .filter((arg, at) => arg !== '' || call.args[at - 1] !== '-i')
    .map((arg) => arg.replace(/^(-[a-zA-Z]{0,3}i)\W.*/s, '$1'));
  const options = new Options(args, '-e --expression -f');
  const files = [...options.operands];
  const scripts = options.has('-e --expression -f') ? options.values('-e --expression') : files.splice(0, 1);
  const instructions = options.has('-f') ? undefined : parse(scripts.join('\n'), !options.has('-E -r'));
  if (!instructions) call.unknown();
  const patterns = instructions?.flatMap(({ first, last, pattern }) => [
    pattern,
    ...[first, last].map((address) => (address?.startsWith('/') ? address.slice(1) : '')),
  ]);
  const isPlayed = options.only('-e --expression -i --in-place -n -E -r') && patterns?.every(isUsable);
  const apply = (text: string) =>
    instructions && isPlayed && isKnown(text) ? edit(text, instructions, options.has('-n')) : UNKNOWN;
  if (!options.has('-i --in-place')) return apply(call.readAll(files));
  const suffix = call.args.map((arg) => /^-[a-zA-Z]{0,3}i(\W.*)/s.exec(arg)?.[1]).find(Boolean);
  for (const file of files) {
    const text = call.read(file);
    if (suffix) call.write(file + suffix, text);
    call.write(file, call.failed ? UNKNOWN : apply(text));
  }
  return '';
}
