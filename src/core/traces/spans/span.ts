/** A span's place in its trace. Times are in nanoseconds. */
export interface Placed {
  path: string;
  id: string;
  /** Empty for a root. */
  parentId: string;
  start: bigint;
  end: bigint;
  /** Whether it ended in an error. */
  failed: boolean;
  /** Whether the SDK dropped attributes or events to stay within its limits. */
  dropped?: boolean;
}

export interface Execution {
  tool: unknown;
  args: unknown;
  id?: unknown;
  result?: unknown;
}

/** What a span says of the agent, in no convention's names. A message list may be JSON text. */
export interface AgentSpan extends Placed {
  isModelCall: boolean;
  /** The tool that it ran. */
  execution?: Execution | undefined;
  /** The message lists that a model or agent was given. */
  inputs: unknown[];
  /** The message lists that it added. */
  outputs: unknown[];
  /** The whole conversation as it stood when the span ended. */
  history?: unknown;
  finishReasons?: unknown;
  tools?: unknown;
  /** Set where a model call always has an output, so that one with none has lost it. */
  recordsContent?: true;
}
