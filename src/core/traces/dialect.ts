import type { Fields } from '../../lib/json.ts';
import type { Recorder } from './transcript.ts';

/** The state of one conversation while it is read. */
export interface Reading {
  out: Recorder;
  /** Whether the next role-less item belongs to the assistant turn in progress. */
  turn: 'closed' | 'items' | 'message';
  /** Whether the assistant has had a turn before this one. */
  hasHistory: boolean;
  /** MCP calls that were read when they asked for approval, by the id of the request. */
  approvals?: Map<unknown, Fields>;
}

export type CallReader = (part: Fields, reading: Reading, path: string) => void;

/** One format's content parts or list items, by their `type`. */
export interface Dialect {
  calls: Record<string, CallReader>;
  /** Tool results: only their ids are read. */
  results: string[];
  /** Neither a call nor a reply: reasoning, media, sources, tool definitions. */
  silent: string[];
}

/** A summary stands for earlier turns. If those were cut from the list, their calls are lost. */
export const readCompaction: CallReader = (_part, { out, hasHistory }) => {
  if (!hasHistory) out.unreadable('compaction');
};
