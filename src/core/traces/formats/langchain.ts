import { type Fields, isRecord } from '../../../lib/json.ts';
import { eachRecord, printable, ROOT, recordAt, TrajectoryError } from '../errors.ts';
import type { Format, PartReader, Reading } from '../format.ts';
import { noteSummary } from '../history.ts';

import { refuseStrays } from '../strays.ts';
import { readChatCalls, readChatSpeech, readRequest } from './openai-chat.ts';

/** By a message's type, or its class without "Message" and "Chunk". */
const ROLES = new Map([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['system', 'system'],
  ['developer', 'system'],
  ['tool', 'tool'],
  ['function', 'function'],
  ['chat', 'its own'],
  ['generic', 'its own'],
  ['remove', 'none'],
]);

const CALL_LISTS = ['tool_calls', 'invalid_tool_calls'];
const MESSAGE_KEYS = new Set([
  ...CALL_LISTS,
  'content',
  'tool_call_chunks',
  'additional_kwargs',
  'response_metadata',
  'artifact',
  'content_blocks',
  'contentBlocks',
  'lc_kwargs',
]);
const EXTRA_KEYS = new Set(['tool_calls', 'function_call', 'tool_outputs', 'parsed']);

const kindOf = (name: unknown) =>
  typeof name === 'string' && name.length < 30 ? name.replace(/Message(Chunk)?$/, '').toLowerCase() : '';
const isSerialized = ({ lc, id, kwargs }: Fields) => lc === 1 && Array.isArray(id) && isRecord(kwargs);
const isTyped = (entry: Fields) =>
  ROLES.has(kindOf(entry.type)) &&
  (isRecord(entry.data) || (entry.content !== undefined && !isRecord(entry.function)));

function isMessage(entry: Fields): boolean {
  if (entry.lc !== undefined) return isSerialized(entry);
  return (
    entry.type !== undefined &&
    (entry.role === undefined || entry.additional_kwargs !== undefined) &&
    isTyped(entry)
  );
}

const readMessage: PartReader = (entry, reading, path) => {
  const kind = kindOf(isSerialized(entry) ? (entry.id as unknown[]).at(-1) : entry.type);
  const message = [entry.kwargs, entry.data].find(isRecord) ?? entry;
  const role = ROLES.get(kind);
  if (!role) throw new TrajectoryError(`${path} is a "${printable(kind)}", which is not a message.`);
  refuseStrays(message, path, MESSAGE_KEYS);
  const extra = recordAt(message.additional_kwargs ?? {}, `${path}.additional_kwargs`);
  const metadata = recordAt(message.response_metadata ?? {}, `${path}.response_metadata`);
  const { content, name, status } = message;
  if (role === 'none') {
    reading.out.gap('a message was removed from the state');
  } else if (role === 'tool' || role === 'function') {
    reading.turn = 'closed';
    const index = reading.out.result({
      id: message.tool_call_id,
      tool: name,
      output: content,
      holder: { status },
    });
    if (metadata.__handoff_destination || metadata.__is_handoff_back) readHandOff(index, metadata, reading);
  } else {
    if (extra.lc_source === 'summarization') noteSummary(reading);
    const parts = content ?? message.content_blocks ?? message.contentBlocks;
    reading.entry({ role: role === 'its own' ? message.role : role, content: withTextParts(parts) }, path);
    if (reading.turn === 'closed') reading.out.endTurn();
    readCalls(message, extra, metadata, path, reading);
  }
};

/** By default a supervisor keeps only the last message of the agent that it handed off to. */
function readHandOff(index: number, metadata: Fields, { out }: Reading): void {
  out.trace.markHarmless(index);
  if (metadata.__is_handoff_back && out.trace.calls[index - 1]?.harmless) {
    out.gap("a sub-agent's calls may be left out (use the supervisor's full_history mode)");
  }
}

/** A list of content may hold bare strings, and blocks that LangChain passes on as they came. */
function withTextParts(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  return content.map((part) => {
    if (typeof part === 'string') return { type: 'text', text: part };
    return isRecord(part) && part.type === 'non_standard' ? part.value : part;
  });
}

/** A message can tell each call in its content, in LangChain's own lists and as the provider sent it. */
function readCalls(message: Fields, extra: Fields, metadata: Fields, path: string, reading: Reading): void {
  const { out } = reading;
  const extraPath = `${path}.additional_kwargs`;
  refuseStrays(extra, extraPath, EXTRA_KEYS);
  readChatSpeech(extra, out);
  for (const keys of [CALL_LISTS, ['tool_call_chunks']]) {
    out.expectRepeats();
    for (const key of keys) readChatCalls({ tool_calls: message[key] }, path, out);
  }
  for (const raw of [{ tool_calls: extra.tool_calls }, { function_call: extra.function_call }]) {
    out.expectRepeats();
    readChatCalls(raw, extraPath, out);
  }
  for (const items of [extra.tool_outputs, metadata.output].filter(Array.isArray)) {
    out.expectRepeats();
    eachRecord(items, extraPath, (item, itemPath) => {
      if (item.type !== 'message') reading.parts([item], itemPath);
    });
  }
}

/** Where a graph's state, a snapshot of it or a checkpoint keeps its channels. */
function stateKey(input: Fields): string | undefined {
  const { messages } = input;
  if (Array.isArray(messages) && messages.some((entry) => isRecord(entry) && isMessage(entry)))
    return 'messages';
  return ['values', 'channel_values'].find(
    (key) => isRecord(input[key]) && input[key].messages !== undefined,
  );
}

/** An interrupt asks a person about calls that the messages already hold. */
const STATE_KEYS = new Set(['messages', '__interrupt__', 'structuredResponse', 'structured_response']);

export const LANGCHAIN: Format = {
  name: 'LangChain or LangGraph',
  send: "the graph's final state, or its messages",
  object: {
    marker: stateKey,
    keys: new Set([...STATE_KEYS, 'values', 'channel_values', 'tasks', 'interrupts', 'metadata']),
    mayBeLastResponse: true,
    read(input, run) {
      const key = stateKey(input) ?? '';
      const path = key === 'messages' ? ROOT : `${ROOT}.${key}`;
      const state = key === 'messages' ? input : recordAt(input[key], path);
      const reading = run.appending();
      refuseStrays(state, path, STATE_KEYS);
      if (state.summary) noteSummary(reading);
      readRequest(state, reading, path);
    },
  },
  entry: { matches: isMessage, read: readMessage },
  parts: {
    invalid_tool_call: (block, { out }) => out.call(block.name, block.args, block.id),
    tool_call_chunk: (block, { out }) => out.call(block.name, block.args, block.id),
  },
  results: ['server_tool_result', 'server_tool_call_result'],
  silent: ['reasoning_content', 'text-plain', 'video'],
};
