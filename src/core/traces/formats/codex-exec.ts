import type { Fields } from '../../../lib/json.ts';
import { eachRecord, printable, ROOT, recordAt, stringAt } from '../errors.ts';
import type { Format, RunReader } from '../format.ts';
import { contentText } from '../recording/content.ts';
import type { Recorder } from '../recording/recorder.ts';

const EVENT = /^(thread|turn|item)\.\w+$/;
const SILENT = new Set<unknown>(['reasoning', 'todo_list', 'error']);
const ACTIONS = new Set<unknown>(['command_execution', 'mcp_tool_call', 'file_change']);

function callOf(item: Fields): [tool: unknown, args: unknown] | undefined {
  if (item.type === 'mcp_tool_call') return [item.tool, item.arguments === null ? {} : item.arguments];
  if (item.type === 'command_execution') return ['shell', { command: item.command }];
  if (item.type === 'file_change') return ['apply_patch', { changes: item.changes }];
  return item.type === 'web_search' ? ['web_search', { query: item.query, action: item.action }] : undefined;
}

function readItem(item: Fields, path: string, out: Recorder): void {
  if (SILENT.has(item.type)) return;
  out.nextTurn();
  const call = callOf(item);
  if (call) {
    const index = out.call(...call, item.id);
    const output = item.result ?? item.error ?? item.aggregated_output;
    if (item.status !== 'in_progress') out.trace.addResult(index, output, item);
  } else if (item.type === 'agent_message') {
    out.say(stringAt(item.text, `${path}.text`));
  } else {
    out.gap(`an item has the unknown type "${printable(contentText(item.type))}"`);
    out.unreadable(item.tool ?? item.type, item);
  }
}

/** An item is reported when it starts, changes and ends. The last report has all of it. */
function readLines(lines: unknown, root: string, run: RunReader): void {
  const items: [Fields, string][] = [];
  const running = new Map<unknown, number>();
  eachRecord(lines, root, (line, path) => {
    if (!isEvent(line)) items.push([line, path]);
    else if (line.type === 'thread.started') running.clear();
    else if (line.item !== undefined) {
      const item = recordAt(line.item, `${path}.item`);
      const place = running.get(item.id) ?? items.length;
      items[place] = [item, `${path}.item`];
      if (line.type === 'item.completed' || item.id === undefined) running.delete(item.id);
      else running.set(item.id, place);
    }
  });
  const { out } = run.appending();
  for (const [item, path] of items) readItem(item, path, out);
}

const isEvent = ({ type }: Fields) => typeof type === 'string' && EVENT.test(type);
const isItem = ({ type, text }: Fields) =>
  ACTIONS.has(type) || (type === 'agent_message' && typeof text === 'string');

export const CODEX_EXEC: Format = {
  name: 'Codex events',
  send: 'every line that `codex exec --json` prints, or the result of thread.run',
  object: {
    marker: ({ items, finalResponse }) => Array.isArray(items) && finalResponse !== undefined && 'items',
    keys: new Set(['items']),
    read: ({ items }, run) => readLines(items, `${ROOT}.items`, run),
  },
  list: {
    matches: (lines) => lines.some((line) => isEvent(line) || isItem(line)),
    read: (lines, run) => readLines(lines, ROOT, run),
  },
};
