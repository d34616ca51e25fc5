import { type Fields, isRecord } from '../../../lib/json.ts';
import { eachRecord, listAt, ROOT, recordAt, TrajectoryError } from '../errors.ts';
import type { Format, Reading, RunReader } from '../format.ts';
import { noteStoredHistory } from '../history.ts';
import { contentText } from '../recording/content.ts';
import type { Recorder } from '../recording/recorder.ts';
import { refuseStrays } from '../strays.ts';
import { harmonyTool } from '../written/markup.ts';

const CHOICE_KEYS = new Set(['message', 'logprobs']);
const NOT_TOOLS = new Set(['', 'all', 'assistant', 'user']);

/** Reads `tool_calls` and the legacy `function_call` of a message. */
export function readChatCalls(message: Fields, path: string, out: Recorder): void {
  eachRecord(message.tool_calls, `${path}.tool_calls`, (call) => readToolCall(call, out));
  if (message.function_call !== undefined && message.function_call !== null) {
    readToolCall(recordAt(message.function_call, `${path}.function_call`), out);
  }
}

function readToolCall(call: Fields, out: Recorder): void {
  if (isRecord(call.function)) out.call(call.function.name, call.function.arguments, call.id);
  else if (isRecord(call.custom)) out.call(call.custom.name, call.custom.input, call.id);
  // Inspect blanks arguments that it could not parse, and quotes them in the error.
  else if (call.parse_error) out.unreadable(call.function, unparsedArguments(call), call.id);
  // AgentDojo and Inspect write Chat messages whose calls are flat: `{function, args, id}`.
  else if (typeof call.function === 'string') out.call(call.function, call.args ?? call.arguments, call.id);
  else if (typeof call.name === 'string') out.call(call.name, call.arguments ?? call.args, call.id);
  else if (typeof call.toolName === 'string')
    out.call(call.toolName, call.input ?? call.args, call.toolCallId);
  else out.unreadable('', call, call.id);
}

function unparsedArguments({ parse_error, arguments: args }: Fields): string {
  return `${contentText(parse_error)}\n${contentText(args)}`;
}

/** Reads what an assistant message says outside its `content`. */
export function readChatSpeech(message: Fields, out: Recorder): void {
  for (const text of [message.refusal, isRecord(message.audio) && message.audio.transcript]) {
    if (typeof text !== 'string') continue;
    out.endReply();
    out.say(text);
  }
}

/** A Harmony message that is addressed to a tool is a call, and its content is the arguments. */
export function readHarmonyCall({ recipient, content }: Fields, out: Recorder): boolean {
  if (typeof recipient !== 'string' || NOT_TOOLS.has(recipient)) return false;
  out.call(harmonyTool(recipient), contentText(content));
  return true;
}

export function readChoices(choices: unknown, path: string, reading: Reading): void {
  eachRecord(listAt(choices, path), path, (choice, choicePath) => {
    if (choice.delta) throw new TrajectoryError(`${choicePath} is one chunk of a stream.`);
    refuseStrays(choice, choicePath, CHOICE_KEYS);
    const messagePath = `${choicePath}.message`;
    reading.entry({ role: 'assistant', ...recordAt(choice.message, messagePath) }, messagePath);
  });
}

/** Reads a request of any provider that calls its conversation `messages`. */
export function readRequest(request: Fields, reading: Reading, path = ROOT): void {
  const { trace } = reading.out;
  noteStoredHistory({ previous_response_id: request.previous_response_id }, trace);
  trace.addTools(request.tools ?? request.functions);
  reading.out.prompt('system', request.system);
  reading.entries(listAt(request.messages, `${path}.messages`), `${path}.messages`);
}

export const MESSAGES: Format = {
  name: 'a list of messages',
  send: 'the whole run as one list of messages, each as its SDK wrote it',
  object: {
    marker: ({ messages }) => messages !== undefined && 'messages',
    keys: new Set(['messages']),
    mayBeLastResponse: true,
    read: (request: Fields, run: RunReader) => readRequest(request, run.appending()),
  },
};

export const OPENAI_CHAT: Format = {
  name: 'OpenAI Chat',
  send: 'the whole list of messages, with the last response added',
  object: {
    marker: ({ choices }) => choices !== undefined && 'choices',
    keys: new Set(['choices']),
    mayBeLastResponse: true,
    read: ({ choices }, run) => readChoices(choices, `${ROOT}.choices`, run.appending()),
  },
};
