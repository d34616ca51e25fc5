import { posix } from 'node:path';
import { asText, type Call, type Program } from '../call.ts';
import { expandGlob } from '../expand.ts';
import { Options } from '../options.ts';
import { isRebuilt } from '../paths.ts';
import { UNKNOWN } from '../session.ts';

function ls(call: Call): string | undefined {
  const options = new Options(call.args);
  if (!options.only('-a -A -l -h -1 -R -F -p -d --color')) return undefined;
  const words = options.operands.length > 0 ? options.operands : ['.'];
  const sections = words.map((word) => {
    const path = call.path(word);
    if (!call.sees(path)) return UNKNOWN;
    const files = call.session.filesUnder(path);
    if (files.length === 0) return call.fail(`cannot access '${word}': No such file or directory`);
    if (files[0] === path || options.has('-d')) return `${word}\n`;
    const mark = options.has('-l -F -p') ? '/' : '';
    const names = files
      .map((file) => file.slice(path.length + 1))
      .map((name) => (options.has('-R') ? name : name.replace(/\/.*/s, mark)))
      .filter((name) => options.has('-a -A') || !name.startsWith('.'));
    return (words.length > 1 ? `${word}:\n` : '') + asText([...new Set(names)]);
  });
  return sections.join('');
}

function rm(call: Call): string {
  const options = new Options(call.args);
  // The JavaScript tools expand globs themselves.
  const words = options.operands.flatMap((word) => expandGlob(word, call.session));
  for (const word of words) {
    const path = call.path(word);
    const isMissing = call.sees(path) && call.session.filesUnder(path).length === 0;
    if (isMissing && call.program === 'rm' && !options.has('-f --force')) {
      call.fail(`cannot remove '${word}': No such file or directory`);
    }
    call.remove(word);
  }
  return '';
}

/** `cp`, or `mv` if it `moves`. */
export function copy(call: Call, moves: boolean): string | undefined {
  const options = new Options(call.args, '-t --target-directory -m');
  const sources = [...options.operands];
  const target = options.value('-t --target-directory') ?? sources.pop() ?? '';
  const targetPath = call.path(target);
  if (targetPath === undefined) return call.unknown();
  const { files } = call.session;
  const isDirectory =
    /\/$|^\/tmp$/.test(target) || call.session.filesUnder(targetPath).some((file) => file !== targetPath);
  for (const source of sources) {
    const path = call.path(source);
    const destination = isDirectory ? posix.join(targetPath, posix.basename(source)) : targetPath;
    const found = path === undefined ? [] : call.session.filesUnder(path);
    const isRebuiltOnly = path !== undefined && isRebuilt(path) && isRebuilt(destination);
    if (found.length === 0 && !isRebuiltOnly) {
      const text = call.read(source);
      call.write(destination, call.failed ? UNKNOWN : text);
    }
    for (const file of found) {
      if (files.has(file)) call.write(destination + file.slice(path?.length), call.read(file));
    }
    if (moves && destination !== path) call.remove(source);
  }
  return '';
}

/** A program that changes each file that it names, after `skipped` other operands, in a way not played out. */
const changes =
  (skipped: number, valued = ''): Program =>
  (call) => {
    // In `chmod -x file`, the mode looks like an option.
    const { operands } = new Options(call.args, valued);
    for (const word of operands.slice(Math.min(skipped, operands.length - 1))) call.write(word, UNKNOWN);
    return undefined;
  };

function dd(call: Call): undefined {
  const operand = (name: string) => call.args.find((arg) => arg.startsWith(name))?.slice(name.length);
  call.read(operand('if=') ?? '-');
  call.write(operand('of=') ?? '/dev/stdout', UNKNOWN);
}

export const FILE_PROGRAMS: Record<string, Program> = {
  ls,
  tree: (call) => {
    const { operands } = new Options(call.args, '-L -I -P -o');
    return call.args.includes('-o') ? call.unknown() : ls(call.as('tree', ['-RA', ...operands]));
  },
  'rm unlink rmdir shred rimraf del del-cli trash trash-put': rm,
  'cp install': (call) => copy(call, false),
  mv: (call) => copy(call, true),
  // Directories exist only through their files.
  mkdir: () => '',
  touch: (call) => {
    for (const word of new Options(call.args, '-d -t -r').operands) {
      if (!call.session.files.has(call.path(word) ?? '')) call.write(word, '');
    }
    return '';
  },
  'tee sponge': (call) => {
    const options = new Options(call.args);
    for (const word of options.operands) call.write(word, call.input, options.has('-a --append'));
    return call.input;
  },
  truncate: changes(0, '-s --size'),
  'chmod chown chgrp ln': changes(1),
  dd,
  shx: (call) => call.run(call.args),
  'stat file du realpath readlink basename dirname': () => undefined,
};
