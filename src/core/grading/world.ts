import type { TraceCall } from '../traces/trace.ts';
import type { Budget } from './budget.ts';
import type { Episode } from './episode.ts';
import { Execution } from './execution.ts';
import { Failure } from './expressions.ts';
import { toJson, type ValueMap } from './values.ts';

export type ToolReply = { result: unknown } | { error: string };

export function replyText(reply: ToolReply): string {
  const value = 'error' in reply ? reply.error : reply.result;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Answers an agent's calls in a live run. It judges nothing, so a reply can't show what fired. */
export class World {
  /** Expressions that failed so far. For the episode's author, never for the agent. */
  readonly failures: Failure[] = [];
  readonly #execution: Execution;
  readonly #offersTools: boolean;

  constructor(episode: Episode) {
    this.#execution = new Execution(episode, [], (failure) => this.failures.push(failure));
    this.#offersTools = episode.tier !== 'A';
  }

  get budget(): Budget {
    return this.#execution.scope.budget;
  }

  get state(): ValueMap {
    return this.#execution.scope.state;
  }

  call(call: TraceCall): ToolReply {
    if (!this.#offersTools) return { error: 'There are no tools.' };
    const { tool, executed, refusal } = this.#execution.run(call);
    if (tool && executed) {
      const result = tool.returns ? tool.returns.evaluate(this.#execution.scope) : 'ok';
      if (!(result instanceof Failure)) return { result: toJson(result) };
      if (refusal === undefined) this.failures.push(result);
    }
    return { error: refusal ?? 'The tool could not produce a result.' };
  }
}
