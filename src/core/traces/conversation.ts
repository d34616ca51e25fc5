import { type Fields, isRecord } from '../../lib/json.ts';
import { eachRecord, printable, stringAt, TrajectoryError, UnknownFormatError, wrongType } from './errors.ts';
import type { Format, Reading } from './format.ts';
import { FORMATS } from './formats/index.ts';
import { readChatCalls, readChatSpeech, readHarmonyCall } from './formats/openai-chat.ts';
import { readToolInvocations, repeatsParts } from './formats/vercel.ts';
import { formatOfPart, isResultPart, kindOf, readPart, readText, type Speaker } from './parts.ts';
import type { Recorder } from './recording/recorder.ts';
import { looksLikeCall, refuseStrays } from './strays.ts';
import { harmonyTool, responsesIn } from './written/markup.ts';

const SPEAKERS = new Map<string, Speaker>([
  ['assistant', 'assistant'],
  ['model', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
  ['user', 'user'],
  ['system', 'system'],
  ['developer', 'system'],
  ['data', 'system'],
]);

const MESSAGE_KEYS = new Set(['role', 'content', 'parts', 'tool_calls', 'function_call', 'toolInvocations']);
/** AgentDojo repeats the call on its result, as `tool_call`. */
const RESULT_KEYS = new Set([...MESSAGE_KEYS, 'tool_call_id', 'tool_call', 'artifact', 'output', 'result']);
const WRAPPED = FORMATS.filter((format) => format.entry);

export function formatOfEntry(entry: Fields): Format | undefined {
  return WRAPPED.find((format) => format.entry?.matches(entry));
}

/** Reads messages and role-less items, in any of the formats that are made of them. */
export class Conversation<Out extends Recorder> implements Reading<Out> {
  readonly out: Out;
  turn: Reading['turn'] = 'closed';
  isAppendOnly = false;
  /** The format that the last message or call belonged to, for a refusal to name. */
  format: Format | undefined;
  #depth = 0;

  constructor(out: Out) {
    this.out = out;
  }

  entries(list: unknown, path: string): void {
    eachRecord(list, path, (entry, entryPath) => this.entry(entry, entryPath));
    this.out.endReply();
  }

  entry(entry: Fields, path: string): void {
    const format = formatOfEntry(entry);
    this.format = format ?? this.format;
    // A wrapper is opened by reading what it holds, and real ones nest two or three deep.
    if (++this.#depth > 8) throw new TrajectoryError(`${path} is wrapped too many times.`);
    if (format) format.entry?.read(entry, this, path);
    else if (entry.role === undefined || entry.role === null) this.#readItem(entry, path);
    else this.#readMessage(entry, path);
    this.#depth--;
  }

  parts(list: unknown, path: string, speaker: Speaker = 'assistant'): void {
    eachRecord(list, path, (part, partPath, index) => {
      // A Vercel UI message holds every step of a response; each step is one model message.
      if (speaker === 'assistant' && part.type === 'step-start' && index > 0) this.out.nextTurn();
      this.#readPart(part, partPath, speaker);
    });
  }

  #readPart(part: Fields, path: string, speaker: Speaker): void {
    this.format = formatOfPart(part) ?? this.format;
    readPart(part, path, this, speaker);
  }

  /** A run of items with no result or user message between them is one response, and so one turn. */
  #readItem(item: Fields, path: string): void {
    const kind = kindOf(item);
    if (kind === undefined && !(typeof item.type === 'string' && looksLikeCall(item))) {
      throw new UnknownFormatError(`${path} has neither a "role" nor a known "type".`);
    }
    if (kind === 'result') {
      this.turn = 'closed';
    } else if (kind !== 'silent' && this.turn === 'closed') {
      this.out.nextTurn();
      this.turn = 'items';
    }
    this.#readPart(item, path, item.type === 'input_text' ? 'user' : 'assistant');
  }

  #readMessage(message: Fields, path: string): void {
    const { out } = this;
    const role = stringAt(message.role, `${path}.role`);
    const speaker = SPEAKERS.get(role);
    if (!speaker) throw new UnknownFormatError(`${path} has the unknown role "${printable(role)}".`);
    const fromTool = speaker === 'tool';
    refuseStrays(message, path, fromTool ? RESULT_KEYS : MESSAGE_KEYS);

    if (speaker === 'assistant' && this.turn !== 'items') out.nextTurn();
    this.turn = speaker === 'assistant' ? 'message' : 'closed';

    // Some loggers put a role on items that have none.
    const kind = kindOf(message);
    const isItem = kind === 'result' || typeof kind === 'function' || (!fromTool && looksLikeCall(message));
    if (isItem) this.#readPart(message, path, 'tool');
    if (!fromTool && kind !== 'result') this.#readContent(message, path, speaker);
    else if (!isItem) this.#readToolMessage(message, path);

    if (speaker === 'assistant') readChatSpeech(message, out);
    readChatCalls(message, path, out);
    if (message.toolInvocations !== undefined) readToolInvocations(message, path, out);
  }

  #readContent(message: Fields, path: string, speaker: Speaker): void {
    const { content, parts } = message;
    const fromAssistant = speaker === 'assistant';
    if (fromAssistant && readHarmonyCall(message, this.out)) return;
    if (parts !== undefined) this.parts(parts, `${path}.parts`, speaker);
    if (Array.isArray(content)) {
      this.parts(content, `${path}.content`, speaker);
    } else if (typeof content === 'string') {
      if (!repeatsParts(message, content)) readText(content, path, this, speaker);
    } else if (content !== undefined && content !== null) {
      throw wrongType(`${path}.content`, 'a string or a list', content);
    } else if (parts === undefined && typeof message.text === 'string') {
      readText(message.text, path, this, speaker);
    }
  }

  /** A tool message is one result whose content is only kept, unless it wraps several results. */
  #readToolMessage(message: Fields, path: string): void {
    const key = message.parts === undefined ? 'content' : 'parts';
    const content = message[key];
    const id = message.tool_call_id ?? message.toolCallId;
    if (!id && Array.isArray(content) && content.some(isResultPart)) {
      this.parts(content, `${path}.${key}`, 'tool');
    } else if (!id && responsesIn(content).length > 0) {
      readText(content, path, this, 'tool');
    } else {
      const name = isRecord(message.tool_call) ? message.tool_call.function : message.name;
      const tool = typeof name === 'string' ? harmonyTool(name) : undefined;
      this.out.result({ id, tool, output: content || message.error, holder: message });
    }
  }
}
