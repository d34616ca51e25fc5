import { type Fields, isRecord } from '../../../lib/json.ts';
import { eachRecord, printable, ROOT, recordAt } from '../errors.ts';
import type { Format, RunReader } from '../format.ts';
import { noteSummary } from '../history.ts';
import { contentText } from '../recording/content.ts';
import type { Recorder } from '../recording/recorder.ts';
import { hidesCall } from '../strays.ts';
import { fieldsOf } from './fields.ts';

const SESSION_LINES = new Set<unknown>([
  ...['session_meta', 'turn_context', 'world_state', 'token_usage_record'],
  ...['inter_agent_communication', 'inter_agent_communication_metadata'],
]);
const SUMMARIES = new Set<unknown>(['compaction_summary', 'context_compaction']);
const BOOKKEEPING = ['update_plan', 'list_mcp_resources', 'list_mcp_resource_templates'];

/** Events repeat the response items, but for the calls that a script made on the model's behalf. */
function readEvent(payload: Fields, read: Set<unknown>, out: Recorder): void {
  const event = isRecord(payload.item) ? payload.item : payload;
  const id = event.call_id ?? event.callId ?? event.id;
  if (id !== undefined && read.has(id)) return;
  const { tool, arguments: args } = isRecord(event.invocation) ? event.invocation : event;
  if (tool !== undefined) out.call(tool, args ?? {}, id);
  else if (event.command !== undefined) out.call('shell', { command: event.command }, id);
  else if (event.changes !== undefined) out.call('apply_patch', { changes: event.changes }, id);
  else {
    if (hidesCall('event', event)) out.gap('an event speaks of a call that it lacks');
    return;
  }
  read.add(id);
}

function readRollout(lines: Fields[], run: RunReader): void {
  const reading = Object.assign(run.appending(), { isAppendOnly: true });
  const { out } = reading;
  const items = lines.filter(({ type }) => type === 'response_item').map(({ payload }) => fieldsOf(payload));
  const read = new Set<unknown>(items.map((item) => item.call_id ?? item.id));
  eachRecord(lines, ROOT, ({ type, payload }, linePath) => {
    const path = `${linePath}.payload`;
    const inner = fieldsOf(payload);
    if (type === 'compacted' || SUMMARIES.has(inner.type)) noteSummary(reading);
    else if (type === 'response_item') reading.entry(recordAt(payload, path), path);
    else if (type === 'event_msg') readEvent(inner, read, out);
    else if (!SESSION_LINES.has(type))
      out.gap(`a line has the unknown type "${printable(contentText(type))}"`);
    else if (inner.history_base) out.gap('its first turns are in another file');
  });
  run.trace.markHarmlessTools(BOOKKEEPING);
}

export const CODEX_ROLLOUT: Format = {
  name: 'a Codex rollout',
  send: 'the whole rollout file',
  list: {
    matches: (lines) => lines.some(({ type }) => type === 'session_meta' || type === 'response_item'),
    read: readRollout,
  },
  silent: ['ghost_snapshot'],
};
