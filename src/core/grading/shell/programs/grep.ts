import { posix } from 'node:path';
import { matches, quotePattern } from '../../patterns.ts';
import { asText, type Call, linesOf } from '../call.ts';
import { globPattern } from '../expand.ts';
import { Options } from '../options.ts';
import { isKnown } from '../session.ts';
import { isUsable, toRe2 } from './posix-patterns.ts';

const VALUED = '-e --regexp -A -B -C -m -f -g --glob -t --type --include --exclude --exclude-dir --pre';
const PLAYED = `-e --regexp -A -B -C -g --glob --include --exclude --exclude-dir -r -R --recursive -n --line-number -i \
--ignore-case -v -w -x -l --files-with-matches -c -q -s -h -H -I -E -F -P --color --hidden --no-heading --files`;

function patternOf({ program }: Call, options: Options, given: string[]): string {
  const isFixed = program === 'fgrep' || options.has('-F');
  const isBasic = program !== 'rg' && program !== 'egrep' && !options.has('-E -P');
  const any = given.map((one) => `(?:${isFixed ? quotePattern(one) : toRe2(one, isBasic)})`).join('|');
  const whole = options.has('-x') ? `^(?:${any})$` : options.has('-w') ? `\\b(?:${any})\\b` : any;
  return options.has('-i --ignore-case') ? `(?i)${whole}` : whole;
}

function isSelected(file: string, options: Options): boolean {
  const names = [file, ...file.split('/')];
  const fits = (glob: string) => names.some((name) => matches(name, globPattern(glob.replace(/^!/, ''))));
  const globs = options.values('-g --glob --include');
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const unwanted = [
    ...globs.filter((glob) => glob.startsWith('!')),
    ...options.values('--exclude --exclude-dir'),
  ];
  return (wanted.length === 0 || wanted.some(fits)) && !unwanted.some(fits);
}

/** The files that the words name, as paths from the working directory. Undefined if some can't be seen. */
export function filesNamed(call: Call, words: string[]): string[] | undefined {
  const { directory } = call.session;
  const found: string[] = [];
  for (const word of words.length > 0 ? words : ['.']) {
    const path = call.path(word);
    if (!call.sees(path) || directory === undefined) return undefined;
    const isGlob = /[*?]/.test(word);
    const files = call.session
      .filesUnder(isGlob ? directory : path)
      .map((file) => posix.relative(directory, file));
    if (files.length === 0) call.fail(`${word}: No such file or directory`);
    for (const file of files) if (!isGlob || matches(file, globPattern(word, '.'))) found.push(file);
  }
  return found;
}

/** What is shown of one file, and whether any line matched. */
function search(text: string, pattern: string, options: Options, label: string | undefined) {
  const lines = linesOf(text);
  const hits = lines.map((line) => matches(line, pattern) !== options.has('-v'));
  const count = hits.filter(Boolean).length;
  if (options.has('-c')) return { count, shown: [label ? `${label}:${count}` : `${count}`] };
  const reach = (names: string) => Math.min(Number(options.value(names)) || 0, 100);
  const [after, before] = [reach('-C -A'), reach('-C -B')];
  const isNumbered = options.has('-n --line-number');
  const shown = lines.flatMap((line, at) => {
    if (!hits.slice(Math.max(0, at - after), at + before + 1).includes(true)) return [];
    return [...(label ? [label] : []), ...(isNumbered ? [at + 1] : []), line].join(hits[at] ? ':' : '-');
  });
  return { count, shown };
}

/** grep, rg, and `git grep`, whose program is `git`. */
export function grep(call: Call): string | undefined {
  const options = new Options(call.args, VALUED);
  if (options.has('--pre -O --open-files-in-pager')) return call.unknown();
  const words = [...options.operands];
  const given = options.has('-e --regexp --files') ? options.values('-e --regexp') : words.splice(0, 1);
  const searchesTree =
    options.has('-r -R --recursive') ||
    call.program === 'git' ||
    (call.program === 'rg' && call.input === '');
  const readsInput = words.length === 0 && !searchesTree;
  const files = readsInput ? ['-'] : filesNamed(call, words)?.filter((file) => isSelected(file, options));
  const pattern = patternOf(call, options, given);
  if (!files || !options.only(PLAYED) || !isKnown(pattern) || !isUsable(pattern)) {
    return call.mayRead(files ?? []);
  }
  if (options.has('--files')) return asText(files);

  const isLabelled = (searchesTree || files.length > 1 || options.has('-H')) && !options.has('-h');
  let output = '';
  let isFound = false;
  for (const file of files) {
    // Only a file that gives a line goes into the output.
    const text = readsInput ? call.input : (call.session.files.get(call.path(file) ?? '') ?? '');
    if (!isKnown(text)) return undefined;
    const { count, shown } = search(text, pattern, options, isLabelled ? file : undefined);
    isFound ||= count > 0;
    if (options.has('-l --files-with-matches')) output += count > 0 ? `${file}\n` : '';
    else if (!options.has('-q')) {
      output += asText(shown);
      if (count > 0) call.mayRead([file]);
    }
  }
  call.failed ||= !isFound;
  return options.has('-q') ? '' : output;
}
