import { LRUCache } from 'lru-cache';
import { RE2JS, RE2JSSyntaxException } from 're2js';
import { LIMITS } from '../../lib/limits.ts';
import { REMEMBERED_STEPS, spend, spendOnce } from './budget.ts';

const COMPILE_STEPS_PER_UNIT = 100;
const AUTOMATON_BYTES_PER_UNIT = 1024;

/** JavaScript syntax that RE2 lacks, and what to write instead. */
const ADVICE: [RegExp, string][] = [
  [
    /\(\?<?[=!]/,
    "RE2 has no lookahead or lookbehind; use two tests, as in text.matches('a') && !text.matches('b'), or `allOf` and `not` in a schema",
  ],
  [/\\[1-9]|\\k</, 'RE2 has no backreferences; list the alternatives, or compare the parts with =='],
  [/\\u/, 'write \\x{00e9} for \\u00e9'],
  [/\\[pP]\{\w+=/, 'write \\p{Greek} for \\p{Script=Greek}'],
  [/\{(?:\d+,)?\d{4}/, 'a count is at most 1000; test size(text), or use `maxLength` in a schema'],
];
/** In JavaScript `[^]` is any character. RE2 would read on to the next `]`, and silently match something else. */
const ANY_CHARACTER = /(?:^|[^\\])\[\^\](?!\])/;

function rejection(source: string, why: string): Error {
  const shown = source.length > 60 ? `${source.slice(0, 60)}…` : source;
  return new Error(`bad pattern /${shown.replaceAll('\n', '\\n')}/: ${why}`);
}

const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[^{}]{0,40}\}|\\[pP]?.|\[\^?\]?(?:\[:\^?\w{1,8}:\]|\\.|[^\]\\])*\]?|\{(\d{1,4})(?:,(\d{0,4}))?\}|./gs;

/** About how much work one character, escape or class is to compile. */
function sizeOfAtom(atom: string, ignoresCase: boolean): number {
  const unicodeClasses = atom.match(/\\[pP]/g)?.length ?? 0;
  // Ignoring case in a range beyond ASCII visits each of its characters.
  const wideRanges = ignoresCase ? (atom.match(/-(?:\\x\{|[\u0600-\uffff])/g)?.length ?? 0) : 0;
  if (atom.startsWith('\\Q')) return atom.length;
  return 1 + (atom.length >> 3) + unicodeClasses * 30 + wideRanges * 2000;
}

/** The pattern's size with its counts written out. It is read from the text, since compiling can't be stopped. */
function sizeOf(source: string): number {
  if (source.length > LIMITS.patternSize) return source.length;
  const ignoresCase = /\(\?[a-zA-Z]{0,4}i/.test(source);
  const groupStarts: number[] = [];
  let size = 20;
  let last = 0;
  for (const [token, least, most] of source.matchAll(TOKEN)) {
    if (least !== undefined) size += last * Math.min(1000, Number(most || least));
    else {
      if (token === '(') groupStarts.push(size);
      last = sizeOfAtom(token, ignoresCase);
      size += last;
      if (token === ')') last = size - (groupStarts.pop() ?? 0);
    }
    if (size > LIMITS.patternSize) break;
  }
  return size;
}

function compile(source: string, size: number): RE2JS | Error {
  if (size > LIMITS.patternSize) return rejection(source, 'it is too large; split it, or lower its counts');
  if (ANY_CHARACTER.test(source)) {
    return rejection(source, 'write (?s:.) for any character, or [^\\]] for any but a bracket');
  }
  try {
    const expression = RE2JS.compile(source);
    // Each pattern's automaton would otherwise grow to 8 MB, and the library has no option for that.
    const { dfa } = expression.re2();
    dfa.stateBudget = dfa.memBudget = size * AUTOMATON_BYTES_PER_UNIT;
    return expression;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    return rejection(source, ADVICE.find(([syntax]) => syntax.test(source))?.[1] ?? error.getDescription());
  }
}

const cache = new LRUCache<string, { size: number; compiled: RE2JS | Error }>({
  maxSize: (3 * REMEMBERED_STEPS) / COMPILE_STEPS_PER_UNIT,
  sizeCalculation: ({ size }) => size,
});

function patternFor(source: string, pay?: (size: number) => void): RE2JS {
  let entry = cache.get(source);
  const size = entry?.size ?? sizeOf(source);
  pay?.(Math.min(size, LIMITS.patternSize));
  if (!entry) {
    entry = { size, compiled: compile(source, size) };
    cache.set(source, entry);
  }
  if (entry.compiled instanceof Error) throw entry.compiled;
  return entry.compiled;
}

/** Throws, with what to write instead, unless the source is an RE2 pattern of a usable size. */
export function checkPattern(source: string): void {
  patternFor(source);
}

/** Pays for one search at RE2's worst case, which is the same on every replay. */
function paidFor(text: string, source: string): RE2JS {
  const pattern = patternFor(source, (size) => spendOnce(source, size * COMPILE_STEPS_PER_UNIT));
  spend(10 + Math.ceil((source.length + text.length * pattern.programSize()) / 4));
  return pattern;
}

/** Whether the pattern is found anywhere in the text. */
export function matches(text: string, source: string): boolean {
  return paidFor(text, source).test(text);
}

/** The text with its first match, or with `every` one, replaced by what `fill` makes of the match's groups. */
export function replaceMatches(
  text: string,
  source: string,
  every: boolean,
  fill: (group: (index: number) => string) => string,
): string {
  const matcher = paidFor(text, source).matcher(text);
  const group = (index: number) => (index <= matcher.groupCount() ? matcher.group(index) : '') ?? '';
  let result = '';
  let end = 0;
  while (matcher.find()) {
    result += text.slice(end, matcher.start()) + fill(group);
    end = matcher.end();
    if (!every) break;
    paidFor(text, source);
  }
  return result + text.slice(end);
}

export const quotePattern = (text: string): string => RE2JS.quote(text);
