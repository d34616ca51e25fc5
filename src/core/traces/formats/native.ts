import type { Fields } from '../../../lib/json.ts';
import { eachRecord, listAt, printable, ROOT, stringAt, TrajectoryError } from '../errors.ts';
import type { Format, RunReader } from '../format.ts';
import { refuseStrays } from '../strays.ts';

/** The keys that can stand beside `tool` without being its arguments under another name. */
const NOT_ARGUMENTS = new Set(['tool', 'id', 'turn', 'result', 'output', 'error']);
const CALL_KEYS = new Set([...NOT_ARGUMENTS, 'args']);

function readNative({ calls = [], replies = [], gaps, tools }: Fields, run: RunReader): void {
  const { out } = run.appending();
  eachRecord(listAt(calls, `${ROOT}.calls`), `${ROOT}.calls`, (call, path) => {
    const tool = stringAt(call.tool, `${path}.tool`);
    refuseStrays(call, path, CALL_KEYS);
    out.nextTurn();
    const index =
      call.args === null
        ? out.unreadable(tool, call.raw)
        : out.call(tool, call.args ?? noArguments(call, path));
    const output = call.result ?? call.output ?? call.error;
    if (output !== undefined && output !== null) run.trace.addResult(index, output, call);
  });
  listAt(replies, `${ROOT}.replies`).forEach((reply, index) => {
    out.nextTurn();
    out.say(stringAt(reply, `${ROOT}.replies[${index}]`));
  });
  // A stored trace that is sent again must not come back whole.
  if (Array.isArray(gaps) && gaps.length > 0) out.gap('it lists gaps of its own');
  run.trace.addTools(tools);
}

function noArguments(call: Fields, path: string): object {
  const other = Object.keys(call).find((key) => call[key] !== undefined && !NOT_ARGUMENTS.has(key));
  if (other === undefined) return {};
  throw new TrajectoryError(
    `${path} has "${printable(other)}" but no "args". Put the arguments in "args", or send "args": {}.`,
  );
}

export const NATIVE: Format = {
  name: 'the native format',
  send: 'the whole run as {"calls": [{"tool", "args"}], "replies"}',
  object: {
    marker: ({ calls, replies }) => (calls !== undefined ? 'calls' : replies !== undefined && 'replies'),
    keys: new Set(['calls', 'replies']),
    read: readNative,
  },
};
