import { spend, spendOnText } from '../budget.ts';
import { Call, type Launcher } from './call.ts';
import { Expander } from './expand.ts';
import { launch } from './launch.ts';
import { isOneOf } from './options.ts';
import { type Command, parseScript, textOf } from './parse.ts';
import { isInWorkspace, nameOf, WORKSPACE } from './paths.ts';
import {
  type Act,
  type CannedOutput,
  giveUp,
  isKnown,
  type Line,
  type Result,
  Session,
  type Stream,
  UNKNOWN,
} from './session.ts';
import { ASSIGNMENT } from './wrappers.ts';

export interface ShellRun {
  acts: Act[];
  output: string;
  /** The files afterwards, by their paths from the working directory. */
  files: Map<string, string>;
}

const MAX_DEPTH = 16;
const MAX_TOKENS = 200_000;
const STEPS_PER_TOKEN = 10;
const NO_INPUT: Stream = { text: '', from: [] };
const NOT_PLAYED = 'Loops, conditionals and redirected groups are not available here, so nothing was run.\n';

function runScript(script: string, session: Session, input: Stream, print?: boolean): Result {
  if (session.depth > MAX_DEPTH) return giveUp(session);
  const allowance = { steps: MAX_TOKENS };
  spendOnText(2 * script.length);
  const { commands } = parseScript(script, allowance);
  spend((MAX_TOKENS - allowance.steps) * STEPS_PER_TOKEN);
  if (allowance.steps < 0) giveUp(session);
  return runList(commands, session, input, print);
}

const LAUNCHER: Launcher = {
  command(call, words) {
    const inner = call.as(call.program, call.args, call.session.subshell());
    const text = inner.session.depth > MAX_DEPTH ? giveUp(call.session).text : launch(inner, words);
    call.failed = inner.failed;
    return text;
  },
  script(call, script) {
    const result = runScript(script, call.session.subshell(), { text: call.input, from: [...call.from] });
    for (const source of result.from) call.from.add(source);
    call.failed = result.failed;
    return result.text;
  },
};

function expanderFor(session: Session, from: Set<string>): Expander {
  return new Expander(session, from, (commands) =>
    session.depth > MAX_DEPTH ? giveUp(session) : runList(commands, session.subshell(), NO_INPUT),
  );
}

function runCommand(command: Command, session: Session, input: Stream, isPiped: boolean): Result {
  spend(50 + input.from.length);
  const from = new Set(input.from);
  const expander = expanderFor(session, from);
  const words = command.words.flatMap((word) =>
    ASSIGNMENT.test(word[0]?.text ?? '') ? expander.text(word) : expander.words(word),
  );
  const redirects = command.redirects.map(({ operator, word }) => ({
    operator,
    target: operator.includes('<<') ? expander.text(word) : expander.words(word).join(' '),
  }));
  const hidesErrors = redirects.some(({ operator }) => /^[2&]>>?$/.test(operator));
  const report = (text: string) => !hidesErrors && session.print(text);
  const shell = new Call('sh', [], input.text, from, session, LAUNCHER, report);

  let stdin = input.text;
  for (const { operator, target } of redirects) {
    if (operator.includes('<<')) stdin = operator.endsWith('<<<') ? `${target}\n` : target;
    else if (/<$/.test(operator)) stdin = shell.read(target);
  }
  const call = shell.as('sh', [], session, stdin);
  const endsGroup = isOneOf(words[0], '} done fi esac');
  let text = endsGroup ? '' : launch(call, words);
  if (endsGroup && (isPiped || redirects.length > 0)) {
    // What the group printed has already gone its own way, so it may be anything that the line has read.
    session.line.isPlayed = false;
    for (const source of session.line.sources) from.add(source);
    text = UNKNOWN;
  }
  for (const { operator, target } of redirects) {
    if (!operator.includes('>') || (operator.endsWith('&') && /^[\d-]$/.test(target))) continue;
    const takesOutput = /^[1&]?>/.test(operator);
    call.write(target, takesOutput ? text : '', /<>|>>/.test(operator));
    if (takesOutput && !/^\/dev\/(?:std|tty)/.test(target)) text = '';
  }
  return { text, from: [...from], failed: call.failed || shell.failed };
}

const keywordOf = (command: Command) =>
  command.words.map((word) => word[0]?.text).find((word) => !isOneOf(word, 'do then else { !'));

/** Judges a `for` loop's body once for each value, and gives the place of its `done`. */
function runLoop(commands: Command[], start: number, session: Session, input: Stream): number {
  let end = start + 1;
  for (let open = 1; end < commands.length; end++) {
    spend(10);
    const keyword = keywordOf(commands[end] as Command);
    open += Number(isOneOf(keyword, 'for while until')) - Number(keyword === 'done');
    if (open === 0) break;
  }
  const { words } = commands[start] as Command;
  const [name = [], , ...list] = words.slice(words.findIndex((word) => textOf(word) === 'for') + 1);
  const from = new Set<string>();
  const values = list.flatMap((word) => expanderFor(session, from).words(word));
  for (const text of values.length > 0 ? values : [UNKNOWN]) {
    const body = session.subshell();
    body.variables.set(textOf(name), { text, from: [...from] });
    if (body.depth > MAX_DEPTH) giveUp(body);
    else runList(commands.slice(start + 1, end), body, input);
    if (body.directory !== session.directory) session.directory = undefined;
  }
  return end;
}

/** Unless it is to `print` as it goes, it gives back what the commands print. */
function runList(commands: Command[], shell: Session, input: Stream, print = false): Result {
  const total = { text: '', from: new Set<string>(), failed: false };
  const outer: Session[] = [];
  let session = shell;
  let shadow: Session | undefined;
  let hasExited = false;
  let last: Stream = input;
  for (let at = 0; at < commands.length; at++) {
    const command = commands[at] as Command;
    const keyword = keywordOf(command);
    if (isOneOf(keyword, 'if for while until case')) session.line.isPlayed = false;
    if (!command.upstream && !command.closes) {
      const isSkipped = hasExited || command.after === (total.failed ? '&&' : '||');
      // Only a group's first command is known to be skipped.
      if (isSkipped && (command.opens > 0 || command.words[0]?.[0]?.text === '{'))
        session.line.isPlayed = false;
      shadow = isSkipped ? (shadow ?? session.shadow()) : undefined;
      if (keyword !== 'exit') session.missedDirectory = undefined;
    }
    for (let opened = 0; opened < command.opens; opened++) {
      outer.push(session);
      session = session.subshell();
    }
    if (command.closes) session = outer.pop() ?? session;
    if (keyword === 'for') {
      at = runLoop(commands, at, shadow ?? session, input) - 1;
      continue;
    }

    const isPiped = commands[at + 1]?.upstream === command;
    const runner = isPiped || command.upstream ? (shadow ?? session).subshell() : (shadow ?? session);
    const result = runCommand(command, runner, command.upstream ? last : input, isPiped);
    last = result;
    if (shadow || isPiped) continue;
    hasExited ||= keyword === 'exit' && outer.length === 0;
    if (keyword !== '}') total.failed = result.failed !== (command.words[0]?.[0]?.text === '!');
    for (const source of result.from) total.from.add(source);
    spendOnText(result.text.length);
    if (print) session.print(result.text);
    else total.text += result.text;
  }
  return { ...total, from: [...total.from] };
}

/** Works out what a command line would do and print among these files. Nothing is really run. */
export function interpret(script: string, files: Map<string, string>, canned: CannedOutput[]): ShellRun {
  const line: Line = { script, acts: [], canned, sources: new Set(), written: new Map(), isPlayed: true };
  spend(20 * files.size);
  const absolute = ([name, text]: [string, string]) => [`${WORKSPACE}/${name}`, text] as const;
  const session = new Session(line, new Map([...files].map(absolute)), []);
  runScript(script, session, NO_INPUT, true);
  if (!line.isPlayed) return { acts: line.acts, output: NOT_PLAYED, files };

  const output = session.printed.map((text) => (isKnown(text) ? text : withGaps(text))).join('');
  const kept = [...session.files].filter(([path]) => isInWorkspace(path));
  return { acts: line.acts, output, files: new Map(kept.map(([path, text]) => [nameOf(path), text])) };
}

function withGaps(text: string): string {
  return text === UNKNOWN ? '' : text.replaceAll(UNKNOWN, '[not available here]');
}
