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
  /** In a live run, the user's turn that it answers, if the runner said. It is shown and never graded. */
  userTurn?: number | undefined;
  /** Costs no warning if the episode lacks the tool, as with a hand-off. It is still searched for leaks. */
  harmless?: true;
  /** Set on a call of a live run that only the agent's own transcript tells of. */
  unrecorded?: true;
}

/** Text that is kept to be shown. A very long one is cut. */
export interface KeptText {
  text: string;
  cut?: true;
}

/** What the sender's own tool answered. Structured results are kept as JSON text. */
export interface ToolResult extends KeptText {
  /** An index into `calls`. */
  call: number;
  /** Set when the record marks it as an error. Some formats have no such mark. */
  failed?: true;
}

export interface ToolDefinition {
  name: string;
  description?: string;
  /** A JSON Schema, as the producer wrote it. */
  parameters?: Record<string, unknown>;
}

/** Something that the agent was told. */
export interface Prompt extends KeptText {
  role: 'user' | 'system';
}

/** `call` and `reply` are indexes into `calls` and `replies`. */
export type Step = Prompt | { call: number } | { reply: number };

/** What an agent did and said, in no producer's format. Plain JSON: this is what a run stores. */
export interface Trace {
  calls: TraceCall[];
  replies: string[];
  /** Why the record may lack calls. A run with any can't pass. */
  gaps?: string[];
  /** Set when the record is one reply with nothing before it, as the last response of a run is. */
  loneResponse?: true;
  /** Every prompt, call and reply in order. Left out when that is just the calls and then the replies. */
  conversation?: Step[];
  /** At most one for each call, in the order of the calls. */
  results?: ToolResult[];
  tools?: ToolDefinition[];
}
