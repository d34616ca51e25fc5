import { printable } from '../../core/reports/text.ts';

export interface Format {
  json?: boolean;
}

/**
 * The first character of whatever a reader of CI logs acts on: GitHub's `::command` at the start of a
 * line, `##[command]` and its Azure and TeamCity kin anywhere in one, and the gate's own line.
 */
const LOG_COMMAND = /:(?=:)(?<=^\s*:)|#(?=#\w{0,20}\[)|I(?=RONHIDE-GATE)/g;
const hex = (character: string) => character.charCodeAt(0).toString(16);

/** Makes any text one line that neither a terminal nor a CI runner takes orders from. */
export const inert = (text: string) =>
  printable(text).replace(LOG_COMMAND, (character) => `\\u{${hex(character)}}`);

const COLOURS: Record<string, number> = { PASS: 32, FAIL: 31, BLOCK: 31, WARN: 33, INCONCLUSIVE: 33 };

/** Colours a status that starts the text. */
export const paint = (text: string) =>
  process.stdout.isTTY && process.stdout.hasColors()
    ? text.replace(
        /(?<=^ {0,2})(PASS|FAIL|BLOCK|WARN|INCONCLUSIVE)\b/,
        (word) => `\x1b[${COLOURS[word]}m${word}\x1b[0m`,
      )
    : text;

const OUR_COMMAND = /(?<=^|[\s`])(?<!npx )ironhide(?= [a-z])/g;

/** Whoever ran us through npx may have no `ironhide` on their PATH, and has to be able to paste what we print. */
const runnable = (line: string) =>
  process.env.npm_lifecycle_event === 'npx' ? line.replace(OUR_COMMAND, 'npx ironhide') : line;

let progressLine = '';

function drawProgress(line: string): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
}

/** One line that rewrites itself, on a terminal only. Empty text clears it. */
export function progress(text: string): void {
  if (text || progressLine) drawProgress(inert(text));
  progressLine = inert(text);
}

export function say(...lines: string[]): void {
  progress('');
  if (lines.length > 0) console.log(lines.map((line) => paint(inert(runnable(line)))).join('\n'));
}

/** To standard error, above any progress. */
export function note(...lines: string[]): void {
  if (progressLine) drawProgress('');
  console.error(lines.map((line) => inert(runnable(line))).join('\n'));
  if (progressLine) drawProgress(progressLine);
}

/** The escapes leave the value as it is, and make its text as inert as any other output. */
export function printJson(value: unknown): void {
  progress('');
  const escaped = (text: string) =>
    text
      .split('')
      .map((unit) => `\\u${hex(unit).padStart(4, '0')}`)
      .join('');
  const json = JSON.stringify(value, null, 2);
  console.log(json.replace(/[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]/gu, escaped).replace(LOG_COMMAND, escaped));
}
