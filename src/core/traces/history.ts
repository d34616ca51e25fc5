import { type Fields, isRecord } from '../../lib/json.ts';
import type { Reading } from './format.ts';
import type { TraceBuilder } from './recording/builder.ts';

const STORED_HISTORY_KEYS = [
  'previous_response_id',
  'previousResponseId',
  'conversation',
  'conversationId',
  'cachedContent',
  'cached_content',
];

/** How LangChain, LangMem, Strands, Claude Code, Codex, Gemini CLI and the Agents SDK open a summary. */
const SUMMARY_OPENINGS = [
  'Here is a summary of the conversation to date',
  'Summary of the conversation so far',
  '## Conversation Summary',
  'This session is being continued from a previous conversation',
  'Another language model started to solve this problem',
  '<state_snapshot>',
  'For context, here is the conversation so far',
];

export const opensSummary = (text: unknown) =>
  typeof text === 'string' && SUMMARY_OPENINGS.some((opening) => text.startsWith(opening));

/** Turns that a provider keeps are not in the record, and nor are the calls that they made. */
export function noteStoredHistory(request: Fields, trace: TraceBuilder): void {
  for (const key of STORED_HISTORY_KEYS) {
    const value = request[key];
    if (value && (typeof value === 'string' || isRecord(value))) {
      trace.addGap(`earlier turns are kept at the provider (${key})`);
    }
  }
}

/** A summary stands for earlier turns. They are still there only where nothing is ever removed. */
export function noteSummary({ out, isAppendOnly }: Reading, keepsHistory = isAppendOnly): void {
  out.endReply();
  if (!keepsHistory || out.trace.calls.length === 0) out.gap('a summary stands in for earlier turns');
}
