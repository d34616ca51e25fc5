import { type Fields, isRecord } from '../../lib/json.ts';
import { printable, recordAt, stringAt } from './errors.ts';
import type { Format, PartReader, Reading } from './format.ts';
import { FORMATS } from './formats/index.ts';
import { isSummaryText, isUiToolPart, readUiToolPart } from './formats/vercel.ts';
import { noteSummary, opensSummary } from './history.ts';
import { argumentsOf, looksLikeCall, refuseStrays } from './strays.ts';
import { responsesIn } from './written/markup.ts';

export type PartKind = PartReader | 'text' | 'result' | 'silent';
export type Speaker = 'assistant' | 'user' | 'system' | 'tool';

// The formats' type names don't clash, so one table reads them all, even mixed in one list.
const KINDS = new Map<unknown, PartKind>();
const KEYED = new Map<string, PartReader | 'silent'>();
const OWNERS = new Map<unknown, Format>();
for (const type of ['text', 'input_text', 'output_text', 'refusal', 'textBlock']) KINDS.set(type, 'text');
for (const format of FORMATS) {
  const { parts = {}, keyedParts = {}, results = [], silent = [] } = format;
  for (const type of silent) KINDS.set(type, 'silent');
  for (const key of silent) KEYED.set(key, 'silent');
  for (const type of results) KINDS.set(type, 'result');
  for (const [type, reader] of Object.entries(parts)) KINDS.set(type, reader);
  for (const [key, reader] of Object.entries(keyedParts)) KEYED.set(key, reader);
  for (const name of Object.keys({ ...parts, ...keyedParts })) OWNERS.set(name, format);
}

const TEXT_KEYS = new Set(['type', 'text', 'content', 'refusal', 'citations', 'annotations', 'logprobs']);
const KEYED_KEYS = new Set([
  ...TEXT_KEYS,
  ...FORMATS.flatMap(({ keyedParts = {} }) => Object.keys(keyedParts)),
]);
const NO_KEYS = new Set<string>();

export function kindOf(part: Fields): PartKind | undefined {
  return KINDS.get(part.type);
}

/** The format whose calls look like this part. */
export function formatOfPart(part: Fields): Format | undefined {
  return OWNERS.get(part.type ?? Object.keys(part).find((key) => OWNERS.has(key) && part[key]));
}

/** Whether a part of a tool's message is a result in its own right, rather than the content of one. */
export function isResultPart(part: unknown): boolean {
  if (!isRecord(part)) return false;
  if (kindOf(part) === 'result' || /^tool.approval.response$/.test(typeOf(part))) return true;
  return Boolean(part.toolResult ?? part.functionResponse ?? part.function_response);
}

const typeOf = (part: Fields) => (typeof part.type === 'string' ? part.type : '');

/** Reads one part of a message, or one item with no role. Calls count whoever's message holds them. */
export function readPart(part: Fields, path: string, reading: Reading, speaker: Speaker): void {
  const type = typeOf(part);
  const kind = kindOf(part);
  if (isUiToolPart(type, part, kind !== undefined)) {
    readUiToolPart(type, part, reading.out);
  } else if (typeof kind === 'function') {
    kind(part, reading, path);
  } else if (kind === 'result') {
    readResult(part, reading);
  } else if (kind === 'text') {
    refuseStrays(part, path, TEXT_KEYS);
    if (isSummaryText(part)) noteSummary(reading, true);
    else readText(part.text ?? part.content ?? part.refusal ?? '', `${path}.text`, reading, speaker);
  } else if (kind === undefined) {
    const isKeyed = type === '' || (KEYED.has(type) && isRecord(part[type]));
    if (!isKeyed || !readKeyedPart(part, path, reading, speaker))
      readUnknownPart(part, path, reading, speaker);
  }
}

export function readText(text: unknown, path: string, reading: Reading, speaker: Speaker): void {
  const { out } = reading;
  // An assistant may open an ordinary answer like a summary, but not before it has done anything.
  if (opensSummary(text) && (speaker !== 'assistant' || out.trace.calls.length === 0)) noteSummary(reading);
  if (speaker === 'assistant') {
    out.say(stringAt(text, path));
    return;
  }
  const responses = responsesIn(text);
  for (const output of responses) out.result({ output });
  if (responses.length === 0 && speaker !== 'tool') out.prompt(speaker, text);
}

function readResult(part: Fields, { out }: Reading): void {
  const id = part.tool_use_id ?? part.toolUseId ?? part.toolCallId ?? part.call_id ?? part.callId;
  out.result({
    id: id ?? part.tool_call_id ?? part.id,
    tool: part.toolName ?? part.name,
    output: part.output ?? part.content ?? part.result ?? part.response ?? part.error,
    holder: part,
  });
  out.trace.addTools(part.tools);
}

/** Gemini and Bedrock name a part by its key. Python's dumps add every other key, as null. */
function readKeyedPart(part: Fields, path: string, reading: Reading, speaker: Speaker): boolean {
  const keys = Object.keys(part).filter((key) => part[key] !== null && part[key] !== undefined);
  const hasText = typeof part.text === 'string';
  if (keys.length > 0 && !hasText && !keys.some((key) => KEYED.has(key))) return false;
  refuseStrays(part, path, KEYED_KEYS);
  if (hasText && part.thought !== true) readText(part.text, `${path}.text`, reading, speaker);
  for (const key of keys) {
    const reader = KEYED.get(key);
    if (typeof reader === 'function')
      reader(recordAt(part[key], `${path}.${key}`), reading, `${path}.${key}`);
  }
  return true;
}

function readUnknownPart(part: Fields, path: string, { out }: Reading, speaker: Speaker): void {
  const type = typeOf(part);
  if (type.startsWith('data-') || (speaker !== 'assistant' && !looksLikeCall(part))) {
    refuseStrays(part, path, NO_KEYS);
    return;
  }
  out.gap(type ? `a part has the unknown type "${printable(type)}"` : 'a part is of no known kind');
  const tool = typeof part.name === 'string' ? part.name : type;
  out.unreadable(tool, argumentsOf(part) ?? part, part.call_id ?? part.id);
}
