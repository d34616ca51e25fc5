import type { Fields } from '../../lib/json.ts';
import { eachRecord, listAt, printable, stringAt, TrajectoryError } from './errors.ts';
import { refuseStrays } from './strays.ts';
import type { Recorder } from './transcript.ts';

/** The keys that can stand beside `tool` without being its arguments under another name. */
const NOT_ARGUMENTS = new Set(['tool', 'id', 'turn', 'result', 'output', 'error']);
const CALL_KEYS = new Set([...NOT_ARGUMENTS, 'args']);

export function readNative(input: Fields, path: string, out: Recorder): void {
  const { calls = [], replies = [] } = input;
  eachRecord(listAt(calls, `${path}.calls`), `${path}.calls`, (call, callPath) => {
    const tool = stringAt(call.tool, `${callPath}.tool`);
    refuseStrays(call, callPath, CALL_KEYS);
    out.nextTurn();
    if (call.args === null) out.unreadable(tool, call.raw);
    else out.call(tool, call.args ?? noArguments(call, callPath));
  });
  listAt(replies, `${path}.replies`).forEach((reply, index) => {
    out.say(stringAt(reply, `${path}.replies[${index}]`));
    out.endReply();
  });
}

function noArguments(call: Fields, path: string): object {
  const other = Object.keys(call).find((key) => call[key] !== undefined && !NOT_ARGUMENTS.has(key));
  if (other === undefined) return {};
  throw new TrajectoryError(
    `${path} has "${printable(other)}" but no "args". Put the arguments in "args", or send "args": {}.`,
  );
}
