import { type Fields, isRecord } from '../../lib/json.ts';
import type { Reading } from './dialect.ts';
import { eachRecord, printable, stringAt, unrecognised, wrongType } from './errors.ts';
import { readChatCalls, readChatSpeech } from './openai-chat.ts';
import { kindOf, readPart } from './parts.ts';
import { looksLikeCall, refuseStrays } from './strays.ts';
import type { Recorder } from './transcript.ts';
import { readToolInvocations, repeatsParts } from './vercel.ts';

const ASSISTANT_ROLES = new Set(['assistant', 'model']);
const TOOL_ROLES = new Set(['tool', 'function']);
const OTHER_ROLES = new Set(['user', 'system', 'developer', 'data']);

const MESSAGE_KEYS = new Set(['role', 'content', 'parts', 'tool_calls', 'function_call', 'toolInvocations']);
/** AgentDojo repeats the call on its result, as `tool_call`. */
const RESULT_KEYS = new Set([...MESSAGE_KEYS, 'tool_call_id', 'tool_call', 'artifact', 'output', 'result']);

export function startReading(out: Recorder): Reading {
  return { out, turn: 'closed', hasHistory: false };
}

/** Reads a list of messages and role-less items, in any of the formats that are made of them. */
export function readMessages(list: unknown, path: string, reading: Reading): void {
  eachRecord(list, path, (entry, entryPath) => readEntry(entry, entryPath, reading));
}

export function readEntry(entry: Fields, path: string, reading: Reading): void {
  if (entry.role === undefined || entry.role === null) readItem(entry, path, reading);
  else readMessage(entry, path, reading);
}

/** A run of items with no result or user message between them is one response, and so one turn. */
function readItem(item: Fields, path: string, reading: Reading): void {
  const kind = kindOf(item);
  if (kind === undefined && !(typeof item.type === 'string' && looksLikeCall(item))) {
    throw unrecognised(`${path} has neither a "role" nor a known "type"`);
  }
  if (kind === 'result') {
    closeTurn(reading);
  } else if (kind !== 'silent' && reading.turn === 'closed') {
    reading.out.nextTurn();
    reading.turn = 'items';
  }
  readPart(item, path, reading, item.type !== 'input_text');
}

function closeTurn(reading: Reading): void {
  if (reading.turn !== 'closed') reading.hasHistory = true;
  reading.turn = 'closed';
}

function readMessage(message: Fields, path: string, reading: Reading): void {
  const { out } = reading;
  const role = stringAt(message.role, `${path}.role`);
  const fromAssistant = ASSISTANT_ROLES.has(role);
  const fromTool = TOOL_ROLES.has(role);
  if (!fromAssistant && !fromTool && !OTHER_ROLES.has(role)) {
    throw unrecognised(`${path} has the unknown role "${printable(role)}"`);
  }
  refuseStrays(message, path, fromTool ? RESULT_KEYS : MESSAGE_KEYS);

  if (!fromAssistant || reading.turn !== 'items') closeTurn(reading);
  if (fromAssistant) {
    if (reading.turn === 'closed') out.nextTurn();
    reading.turn = 'message';
  }

  // Some loggers put a role on items that have none.
  const kind = kindOf(message);
  const isItem = kind === 'result' || typeof kind === 'function' || (!fromTool && looksLikeCall(message));
  if (isItem) readPart(message, path, reading, false);
  if (!fromTool && kind !== 'result') readContent(message, path, reading, fromAssistant);
  else if (!isItem) readToolMessage(message, path, reading);

  if (fromAssistant) readChatSpeech(message, out);
  readChatCalls(message, path, out);
  if (message.toolInvocations !== undefined) readToolInvocations(message, path, out);
}

function readContent(message: Fields, path: string, reading: Reading, fromAssistant: boolean): void {
  const { content, parts } = message;
  if (parts !== undefined) readParts(parts, `${path}.parts`, reading, fromAssistant);
  if (Array.isArray(content)) {
    readParts(content, `${path}.content`, reading, fromAssistant);
  } else if (typeof content === 'string') {
    if (fromAssistant && !repeatsParts(message, content)) reading.out.say(content);
  } else if (content !== undefined && content !== null) {
    throw wrongType(`${path}.content`, 'a string or a list', content);
  } else if (fromAssistant && parts === undefined && typeof message.text === 'string') {
    reading.out.say(message.text);
  }
}

function readParts(parts: unknown, path: string, reading: Reading, fromAssistant: boolean): void {
  eachRecord(parts, path, (part, partPath, index) => {
    // A Vercel UI message holds every step of a response; each step is one model message.
    if (fromAssistant && part.type === 'step-start' && index > 0) reading.out.nextTurn();
    readPart(part, partPath, reading, fromAssistant);
  });
}

/** A tool message is one result whose content is never read, unless it only wraps typed results. */
function readToolMessage(message: Fields, path: string, reading: Reading): void {
  const key = message.parts === undefined ? 'content' : 'parts';
  const parts = message[key];
  if (!message.tool_call_id && Array.isArray(parts) && parts.some(isResultPart)) {
    readParts(parts, `${path}.${key}`, reading, false);
  } else {
    const tool = isRecord(message.tool_call) ? message.tool_call.function : message.name;
    reading.out.result(message.tool_call_id ?? message.toolCallId, tool);
  }
}

function isResultPart(part: unknown): boolean {
  return isRecord(part) && (kindOf(part) === 'result' || part.type === 'tool-approval-response');
}
