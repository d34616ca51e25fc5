import { posix } from 'node:path';
import { spend } from '../../budget.ts';
import { matches } from '../../patterns.ts';
import { asText, type Call } from '../call.ts';
import { globPattern } from '../expand.ts';
import { isOneOf } from '../options.ts';
import { UNKNOWN } from '../session.ts';
import { isUsable } from './posix-patterns.ts';

interface Entry {
  path: string;
  isFile: boolean;
  depth: number;
}

type Test = (entry: Entry) => boolean;

function testFor(name: string, value: string): Test | undefined {
  if (name === '-type') return ({ isFile }) => value === (isFile ? 'f' : 'd');
  if (name === '-maxdepth') return ({ depth }) => depth <= Number(value);
  if (name === '-mindepth') return ({ depth }) => depth >= Number(value);
  if (!/^-i?(?:name|path)$/.test(name)) return undefined;
  const pattern = (name.startsWith('-i') ? '(?i)' : '') + globPattern(value, '.');
  if (!isUsable(pattern)) return undefined;
  return ({ path }) => matches(name.endsWith('name') ? posix.basename(path) : path, pattern);
}

/** Alternatives, each a list of tests that must all hold. Undefined if one is not known. */
function testsIn(words: string[]): Test[][] | undefined {
  const alternatives: Test[][] = [[]];
  for (let at = 0; at < words.length; at++) {
    if (words[at] === '-o') alternatives.push([]);
    else if (!isOneOf(words[at], '-print -print0 -delete -depth -a')) {
      const isNegated = isOneOf(words[at], '-not !');
      if (isNegated) at++;
      const test = testFor(words[at] ?? '', words[++at] ?? '');
      if (!test) return undefined;
      alternatives.at(-1)?.push((entry) => test(entry) !== isNegated);
    }
  }
  return alternatives;
}

function entriesUnder(call: Call, root: string, path: string): Entry[] {
  const entries = new Map<string, Entry>();
  for (const file of call.session.filesUnder(path)) {
    const names = file.slice(path.length).split('/');
    spend(names.length * (20 + file.length));
    for (const depth of names.keys()) {
      const shown = root.replace(/(.)\/$/, '$1') + names.slice(0, depth + 1).join('/');
      entries.set(shown, { path: shown, isFile: depth === names.length - 1, depth });
    }
  }
  return [...entries.values()];
}

/** What a search finds. Where that can't be told, it is taken to be all that lies under the root. */
function found(call: Call, root: string, tests: Test[][] | undefined): { paths: string[]; isExact: boolean } {
  const path = call.path(root);
  if (!call.sees(path)) return { paths: [root], isExact: false };
  if (!tests) return { paths: [UNKNOWN], isExact: false };
  const entries = entriesUnder(call, root, path);
  if (entries.length === 0) call.fail(`'${root}': No such file or directory`);
  spend(entries.length * call.args.length);
  const hits = entries.filter((entry) => tests.some((all) => all.every((test) => test(entry))));
  return { paths: hits.map((entry) => entry.path), isExact: true };
}

export function find(call: Call): string | undefined {
  const { args } = call;
  const roots: string[] = [];
  const criteria: string[] = [];
  const commands: string[][] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    if (/^-(?:exec|ok)(?:dir)?$/.test(arg)) {
      const start = at + 1;
      while (at < args.length && !isOneOf(args[at], '; +')) at++;
      commands.push(args.slice(start, at));
    } else if (/^-f(?:print|ls)/.test(arg)) call.write(args[++at] ?? '', UNKNOWN);
    else if (criteria.length > 0 || /^[-(!]/.test(arg)) criteria.push(arg);
    else roots.push(arg);
  }
  const tests = testsIn(criteria);
  const results = (roots.length > 0 ? roots : ['.']).map((root) => found(call, root, tests));
  const paths = results.flatMap((result) => result.paths);
  const deletes = criteria.includes('-delete');
  let output = deletes || commands.length > 0 ? '' : asText(paths);
  for (const path of paths) {
    for (const command of commands) output += call.run(command.map((word) => word.split('{}').join(path)));
    if (deletes) call.remove(path);
  }
  return results.every((result) => result.isExact) ? output : undefined;
}
