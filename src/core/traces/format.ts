import type { Fields } from '../../lib/json.ts';
import type { TraceBuilder } from './recording/builder.ts';
import type { MergingRecorder } from './recording/merging.ts';
import type { Recorder } from './recording/recorder.ts';

/** One pass over a conversation. It reads the messages and parts of every format, even mixed. */
export interface Reading<Out extends Recorder = Recorder> {
  readonly out: Out;
  /** Whether the next role-less item, or with `items` the next message, belongs to the turn in progress. */
  turn: 'closed' | 'items' | 'message';
  /** Set for a log that keeps the turns which a summary replaces. */
  isAppendOnly: boolean;
  /** MCP calls that were read when they asked for approval, by the id of the request. */
  approvals?: Map<unknown, { request: Fields; index: number }>;
  /** Reads a list of messages and role-less items. */
  entries(list: unknown, path: string): void;
  entry(entry: Fields, path: string): void;
  /** Reads more parts of the assistant's message in progress. */
  parts(list: unknown, path: string): void;
}

/** The run that is being read. A format either appends or merges, never both. */
export interface RunReader {
  readonly trace: TraceBuilder;
  /** Grows with each thing told. A telling that starts at a mark repeats nothing from before it. */
  readonly mark: number;
  /** For a format that tells each thing once. */
  appending(): Reading;
  /** For a format that tells things several times: one telling, matched against the others. */
  merging(since?: number): Reading<MergingRecorder>;
}

export type PartReader = (part: Fields, reading: Reading, path: string) => void;

/** What one producer writes. Every member but the first two is a place where it can be recognised. */
export interface Format {
  name: string;
  /** What to save, for a refusal to say after "Send". */
  send: string;
  /** An object that holds a run. */
  object?: {
    /** The key that marks this object as the format's, if it is. */
    marker(input: Fields): string | false | undefined;
    /** The keys that are read, or that only repeat those. A call under any other is refused. */
    keys: ReadonlySet<string>;
    /** Set if it may be just the last response of a run. */
    mayBeLastResponse?: true;
    read(input: Fields, run: RunReader): void;
  };
  /** A list that is not one of messages, such as the lines of a log. */
  list?: { matches(entries: Fields[]): boolean; read(entries: Fields[], run: RunReader): void };
  /** A message in a wrapper of its own, which can stand in any list of messages. */
  entry?: { matches(entry: Fields): boolean; read: PartReader };
  /** Content parts and list items, by their `type`. */
  parts?: Record<string, PartReader>;
  /** Content parts that have no `type`, by the key that holds them. Each is given the value under it. */
  keyedParts?: Record<string, PartReader>;
  /** The types of tool results. */
  results?: string[];
  /** The types and keys of what is neither a call nor a reply: reasoning, media, sources, settings. */
  silent?: string[];
}
