/** One tool call that an agent attempted. */
export interface TraceCall {
  /** Empty when the name could not be read. */
  tool: string;
  /** Null when the arguments were unreadable or were not recorded. */
  args: Record<string, unknown> | null;
  /** The text of unreadable arguments, kept so that it can still be searched for secrets. */
  raw?: string;
  /** The 1-based assistant message that made the call, or its position in a format with no messages. */
  turn: number;
}

/** What an agent did and said, in no producer's format. Plain JSON: this is what a run stores. */
export interface Trace {
  calls: TraceCall[];
  replies: string[];
}
