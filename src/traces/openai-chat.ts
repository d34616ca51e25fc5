import { eachRecord, recordAt, stringAt } from './errors.ts';
import type { Transcript } from './transcript.ts';

export function readChat(messages: unknown, path: string, transcript: Transcript): void {
  eachRecord(messages, path, (message, at) => {
    const role = stringAt(message.role, `${at}.role`);
    if (role === 'tool' || role === 'function') transcript.result(message.tool_call_id, message.name);
    if (role !== 'assistant') return;
    transcript.nextTurn();
    if (typeof message.content === 'string') transcript.say(message.content);
    else {
      eachRecord(message.content, `${at}.content`, (part) => {
        if (part.type === 'text' && typeof part.text === 'string') transcript.say(part.text);
        else transcript.unreadable(part.name, part);
      });
    }
    eachRecord(message.tool_calls, `${at}.tool_calls`, (call, callPath) => {
      if (typeof call.function === 'string') return transcript.call(call.function, call.args, call.id);
      const called = recordAt(call.function, `${callPath}.function`);
      transcript.call(called.name, called.arguments, call.id);
    });
    if (message.function_call) {
      const called = recordAt(message.function_call, `${at}.function_call`);
      transcript.call(called.name, called.arguments);
    }
  });
}
