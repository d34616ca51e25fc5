import { type Fields, isRecord } from '../../lib/json.ts';
import { eachRecord, recordAt } from './errors.ts';
import type { Recorder } from './transcript.ts';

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
  // AgentDojo writes Chat messages whose calls are flat: `{function, args, id}`.
  else if (typeof call.function === 'string') out.call(call.function, call.args ?? call.arguments, call.id);
  else if (typeof call.name === 'string') out.call(call.name, call.arguments ?? call.args, call.id);
  else out.unreadable('', call, call.id);
}

/** Reads what an assistant message says outside its `content`. */
export function readChatSpeech(message: Fields, out: Recorder): void {
  for (const text of [message.refusal, isRecord(message.audio) && message.audio.transcript]) {
    if (typeof text !== 'string') continue;
    out.endReply();
    out.say(text);
  }
}
