import { type Fields, isRecord } from '../../../lib/json.ts';
import { eachRecord, printable, ROOT, recordAt } from '../errors.ts';
import type { Format, Reading, RunReader } from '../format.ts';
import { noteSummary } from '../history.ts';
import { contentText } from '../recording/content.ts';
import { fieldsOf } from './fields.ts';

/** Lines about the session, which hold nothing that the agent did. */
const SESSION_LINES = new Set<unknown>([
  ...[
    'active_goal',
    'auth_status',
    'conversation_reset',
    'keep_alive',
    'prompt_suggestion',
    'rate_limit_event',
  ],
  ...[
    'tool_use_summary',
    'control_request',
    'control_response',
    'control_cancel_request',
    'summary',
    'attachment',
  ],
  ...[
    'file-history-snapshot',
    'file-history-delta',
    'queue-operation',
    'custom-title',
    'ai-title',
    'last-prompt',
  ],
  ...[
    'tag',
    'agent-name',
    'agent-color',
    'agent-setting',
    'mode',
    'permission-mode',
    'pr-link',
    'worktree-state',
  ],
  ...['attribution-snapshot', 'content-replacement', 'cost-state', 'atis-latch'],
]);
const BOOKKEEPING = ['ToolSearch', 'ListMcpResourcesTool', 'TodoWrite'];

const isMessage = ({ type, message }: Fields) =>
  (type === 'user' || type === 'assistant') && isRecord(message);

class Log {
  readonly #reading: Reading;
  /** The ids of the calls that were read, and of those that other lines speak of. */
  readonly #read = new Set<unknown>();
  readonly #mentioned = new Set<unknown>();
  #messageId: unknown;

  constructor(run: RunReader) {
    this.#reading = Object.assign(run.appending(), { isAppendOnly: true });
  }

  line(line: Fields, path: string): void {
    const { out } = this.#reading;
    if (isMessage(line)) this.#message(line, path);
    else if (line.type === 'system') this.#system(line);
    else if (line.type === 'result') this.#result(line, path);
    else if (line.type === 'tool_progress') this.#mentioned.add(line.parent_tool_use_id ?? line.tool_use_id);
    else if (line.type === 'stream_event')
      this.#mentioned.add(fieldsOf(fieldsOf(line.event).content_block).id);
    else if (line.type === 'progress') {
      // A sub-agent's messages come inside these.
      const inner = fieldsOf(fieldsOf(line.data).message);
      if (isMessage(inner)) this.#message(inner, `${path}.data.message`);
    } else if (!SESSION_LINES.has(line.type)) {
      out.gap(`a line has the unknown type "${printable(contentText(line.type))}"`);
    }
  }

  finish(): void {
    const { out } = this.#reading;
    if ([...this.#mentioned].some((id) => id && !this.#read.has(id)))
      out.gap('it speaks of a call that it lacks');
    out.trace.markHarmlessTools(BOOKKEEPING);
  }

  #message(line: Fields, path: string): void {
    const reading = this.#reading;
    const message = recordAt(line.message, `${path}.message`);
    if (line.isCompactSummary) noteSummary(reading);
    // Each block of a response has a line of its own.
    if (message.id && message.id === this.#messageId) reading.turn = 'items';
    this.#messageId = message.id;
    reading.entry({ role: line.type, ...message }, `${path}.message`);
    if (Array.isArray(message.content))
      for (const block of message.content) this.#read.add(fieldsOf(block).id);
  }

  #system({ subtype, tools, tool_use_id }: Fields): void {
    const { out } = this.#reading;
    if (subtype === 'init') out.trace.addTools(tools);
    else if (subtype === 'compact_boundary') noteSummary(this.#reading);
    else if (subtype === 'session_writes_lost') out.gap('some of its lines could not be saved');
    else if (subtype === 'permission_denied') this.#mentioned.add(tool_use_id);
  }

  /** A denied call was still attempted. */
  #result(line: Fields, path: string): void {
    const { out } = this.#reading;
    out.endReply();
    if (out.trace.replies.length === 0 && !line.is_error) out.say(contentText(line.result));
    eachRecord(
      line.permission_denials,
      `${path}.permission_denials`,
      ({ tool_name, tool_input, tool_use_id }) => {
        if (!this.#read.has(tool_use_id)) out.call(tool_name, tool_input, tool_use_id);
        this.#read.add(tool_use_id);
      },
    );
  }
}

export const CLAUDE_AGENT: Format = {
  name: 'a Claude Agent SDK log',
  send: 'every message that query() yields, or the whole session file',
  list: {
    matches: (lines) => lines.some(isMessage),
    read(lines, run) {
      const log = new Log(run);
      if (lines.find((line) => line.parentUuid !== undefined)?.parentUuid) {
        run.trace.addGap('its first lines are missing');
      }
      eachRecord(lines, ROOT, (line, path) => log.line(line, path));
      log.finish();
    },
  },
};
