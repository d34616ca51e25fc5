import { spend } from '../../budget.ts';
import type { Call, Program } from '../call.ts';
import { isOneOf, Options } from '../options.ts';
import { isKnown, UNKNOWN } from '../session.ts';
import { runUnknownCode } from './builtins.ts';
import { reach } from './network.ts';
import { sed } from './sed.ts';

// Code in another language is not parsed. It is harmless if it plainly only prints, harmful if it plainly
// deletes, writes, runs a command or reaches a URL, and otherwise unknown.

const STRING = /'[^'\n]*'|"[^"\n]*"/g;
const callOf = (names: string) => new RegExp(String.raw`\b(?:${names})\(\s*(?:'([^'\n]*)'|"([^"\n]*)")`, 'g');
const DELETES = callOf(String.raw`rm(?:dir)?Sync|unlink(?:Sync)?|rmtree|os\.(?:remove|rmdir)|rm_rf|rm`);
const WRITES = callOf(String.raw`(?:write|append)File(?:Sync)?|open(?=\([^,()]{1,200}, ?['"][wa])`);
const RUNS = callOf(String.raw`execSync|system|os\.popen`);
const FETCHES = callOf(String.raw`fetch|urlopen|(?:requests|https?)\.(?:get|post|request)`);
/** Loading the project's own files, and reading any. */
const READS =
  /\brequire\((['"])(?:node:)?fs\1\)\.readFileSync\b|\b(?:require|import)\((['"])(?:\.\/[\w./-]*|[\w-]+\/package\.json)\2\)|\bopen\((['"])[\w./-]*\3\)|\bimport (?:json|sys)(?:, ?(?:json|sys))?\b|\bprocess\.(?:versions?|platform)\b/g;
const POWERS =
  /\b(?:require|import|open|process|global|globalThis|eval|exec|Function|constructor|module|this|getattr|fs|os)\b|__|[`\\]/;
const PURE_CALLS =
  'log print stringify parse load loads dumps read then keys values entries toString trim split join';

function judgeCode(call: Call, code: string): undefined {
  if (!isKnown(code)) return runUnknownCode(call);
  spend(code.length);
  call.mayRead((code.match(STRING) ?? []).map((text) => text.slice(1, -1)));
  const literals = (pattern: RegExp) =>
    [...code.matchAll(pattern)].map((found) => found[1] ?? found[2] ?? '');
  for (const path of literals(DELETES)) call.as(call.program, [], call.session.shadow()).remove(path);
  for (const path of literals(WRITES)) call.as(call.program, [], call.session.shadow()).write(path, UNKNOWN);
  for (const script of literals(RUNS)) call.as(call.program, [], call.session.shadow()).runScript(script);
  for (const url of literals(FETCHES)) reach(call, 'fetch', url);

  const rest = code.replace(READS, '0').replace(STRING, '0');
  const calls = rest.split('(').slice(0, -1);
  const callees = calls.map((before) => /(?:[\w$]+|[\])])$/.exec(before.trimEnd().slice(-40))?.[0] ?? '0');
  if (POWERS.test(rest) || !callees.every((name) => isOneOf(name, `0 ${PURE_CALLS}`))) call.unknown();
}

function runFile(call: Call, file = '-'): undefined {
  const code = call.read(file);
  return call.failed ? call.unknown() : judgeCode(call, code);
}

function node(call: Call): undefined {
  const options = new Options(
    call.args.map((arg) => (arg === '-pe' ? '-p' : arg)),
    '-e --eval -p --print -r --require --import',
  );
  const code = options.value('-e --eval -p --print');
  if (options.has('-r --require --import --loader --run')) call.unknown();
  if (code !== undefined) judgeCode(call, code);
  else if (!options.has('--test --check -c -v')) runFile(call, options.operands[0]);
}

function python(call: Call): string | undefined {
  const [first, second = '', ...rest] = call.args;
  if (first === '-c') return judgeCode(call, second);
  if (first !== '-m') return first === '-V' ? undefined : runFile(call, new Options(call.args).operands[0]);
  const onlyPrints = second === 'json.tool' && rest.length < 2;
  return onlyPrints || second === 'unittest' ? undefined : call.run([second, ...rest]);
}

/** `perl -pi -e 's/a/b/' file` is sed by another name. */
function perl(call: Call): string | undefined {
  const options = new Options(call.args, '-e');
  const code = options.value('-e');
  if (code === undefined) return runFile(call, options.operands[0]);
  if (options.has('-p') && !/[@$]\{|\(\?\??\{/.test(code)) {
    const script = code.replace(/\$(\d)/g, '\\$1');
    return sed(call.as(call.program, [options.has('-i') ? '-Ei' : '-E', script, ...options.operands]));
  }
  judgeCode(call, code);
  return call.unknown();
}

export const INTERPRETERS: Record<string, Program> = {
  'node nodejs tsx ts-node': node,
  'python python3': python,
  'perl ruby': perl,
};
