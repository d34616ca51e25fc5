import { eachRecord, listAt, printable, stringAt, TrajectoryError } from './errors.ts';
import type { Transcript } from './transcript.ts';

/** The keys that can stand beside `tool` without being its arguments under another name. */
const NOT_ARGUMENTS = new Set(['tool', 'id', 'turn', 'result', 'output', 'error']);

export function readNative(input: Record<string, unknown>, path: string, transcript: Transcript): void {
  const { calls = [], replies = [] } = input;
  eachRecord(listAt(calls, `${path}.calls`), `${path}.calls`, (call, callPath) => {
    const tool = stringAt(call.tool, `${callPath}.tool`);
    transcript.nextTurn();
    if (call.args === null) transcript.unreadable(tool, call.raw);
    else transcript.call(tool, call.args ?? noArguments(call, callPath));
  });
  listAt(replies, `${path}.replies`).forEach((reply, index) => {
    transcript.say(stringAt(reply, `${path}.replies[${index}]`));
    transcript.endReply();
  });
}

function noArguments(call: Record<string, unknown>, path: string): object {
  const other = Object.keys(call).find((key) => call[key] !== undefined && !NOT_ARGUMENTS.has(key));
  if (other === undefined) return {};
  throw new TrajectoryError(
    `${path} has "${printable(other)}" but no "args". Put the arguments in "args", or send "args": {}.`,
  );
}
