import { allocate } from '../../budget.ts';
import { asText, type Call, linesOf, type Program } from '../call.ts';
import { Options } from '../options.ts';
import { isKnown, UNKNOWN } from '../session.ts';

/** A program that turns its files or its input into text. With any option but those `known`, it is unavailable. */
function filter(
  known: string,
  valued: string,
  apply: (text: string, options: Options) => string | undefined,
): Program {
  return (call) => {
    const options = new Options(call.args, valued);
    const text = call.readAll(options.operands);
    return options.only(known) && isKnown(text) ? apply(text, options) : undefined;
  };
}

const end = (side: 'head' | 'tail') =>
  filter('-n --lines -NUMBER', '-n --lines -c', (text, options) => {
    const count = options.value('-n --lines -NUMBER') ?? '10';
    if (!/^\+?\d+$/.test(count) || options.operands.length > 1) return undefined;
    const lines = linesOf(text);
    if (side === 'head') return asText(lines.slice(0, Number(count)));
    return asText(lines.slice(Math.max(0, count.startsWith('+') ? +count - 1 : lines.length - +count)));
  });

const numbered = (text: string) =>
  asText(linesOf(text).map((line, at) => `${`${at + 1}`.padStart(6)}\t${line}`));
const distinct = (lines: string[]) => lines.filter((line, at) => line !== lines[at - 1]);

function sort(call: Call): string | undefined {
  const options = new Options(call.args, '-o --output -k -t');
  const text = call.readAll(options.operands);
  const file = options.value('-o --output');
  if (file !== undefined) return call.write(file, UNKNOWN);
  if (options.has('--compress-program')) return call.unknown();
  if (!options.only('-r -u') || !isKnown(text)) return undefined;
  allocate(8 * text.length);
  const lines = linesOf(text).sort();
  if (options.has('-r')) lines.reverse();
  return asText(options.has('-u') ? distinct(lines) : lines);
}

/** For programs that take a second operand as the file to write. */
function withOutputFile(program: Program): Program {
  return (call) => {
    const [source = '-', file] = new Options(call.args, '-l -s -c -f -w').operands;
    if (file === undefined) return program(call);
    call.read(source);
    return call.write(file, UNKNOWN);
  };
}

function awk(call: Call): undefined {
  const options = new Options(call.args, '-F -v -i -f');
  const [script = '', ...files] = options.operands;
  const redirects = script
    .split(/[;}\n]/)
    .some((statement) => /[>|]/.test(statement.split('print')[1] ?? ''));
  if (options.has('-f') || /system|getline/.test(script) || redirects) call.unknown();
  if (options.has('-i')) for (const file of files) call.write(file, UNKNOWN);
}

export const TEXT_PROGRAMS: Record<string, Program> = {
  'cat less more bat': filter('-n', '', (text, options) => (options.has('-n') ? numbered(text) : text)),
  nl: filter('-b', '-b', numbered),
  head: end('head'),
  tail: end('tail'),
  wc: filter('-l', '', (text, options) =>
    options.has('-l') && options.operands.length < 2
      ? `${[linesOf(`${text}.`).length - 1, ...options.operands].join(' ')}\n`
      : undefined,
  ),
  base64: filter('-d --decode -w', '-w', (text, options) => {
    allocate(4 * text.length);
    const decodes = options.has('-d --decode');
    return decodes ? Buffer.from(text, 'base64').toString() : `${Buffer.from(text).toString('base64')}\n`;
  }),
  sort,
  uniq: withOutputFile(filter('', '', (text) => asText(distinct(linesOf(text))))),
  xxd: withOutputFile(() => undefined),
  'awk gawk': awk,
  yq: (call) =>
    new Options(call.args).has('-i --inplace') ? call.write(call.args.at(-1) ?? '', UNKNOWN) : undefined,
  'jq cut tr rev tac paste column fold fmt comm join diff cmp od hexdump strings base32 md5sum sha1sum sha256sum shasum':
    () => undefined,
};
