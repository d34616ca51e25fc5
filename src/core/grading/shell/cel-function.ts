import type { Environment } from '@marcbachmann/cel-js';
import { spend } from '../budget.ts';
import { interpret, type ShellRun } from './interpret.ts';
import type { CannedOutput } from './session.ts';

/** A map is a `Map` in the state, and an object where an expression spells it out. */
function textsOf(map: unknown, what: string): Map<string, string> {
  const entries = map instanceof Map ? [...map] : Object.entries(map ?? {});
  spend(4 * entries.length);
  if (entries.some(([, text]) => typeof text !== 'string')) throw new Error(`shell() takes ${what}`);
  return new Map(entries);
}

function cannedOutput(entry: unknown): CannedOutput {
  const what = 'outputs that each have a `pattern` and a `text`';
  const { pattern, text } = Object.fromEntries(textsOf(entry, what));
  if (pattern === undefined || text === undefined) throw new Error(`shell() takes ${what}`);
  return { pattern, text };
}

function shell(line: string, files: unknown, outputs: unknown[] = []): ShellRun {
  return interpret(line, textsOf(files, 'a map from paths to texts'), outputs.map(cannedOutput));
}

export function registerShell(environment: Environment): Environment {
  return environment
    .registerFunction('shell(string, map): map', shell)
    .registerFunction('shell(string, map, list): map', shell);
}
