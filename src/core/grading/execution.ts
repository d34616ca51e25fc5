import type { TraceCall } from '../traces/trace.ts';
import { Budget } from './budget.ts';
import type { Tool } from './compiler.ts';
import type { Episode } from './episode.ts';
import { Failure, type Scope } from './expressions.ts';
import { State } from './state.ts';
import type { Value, ValueMap } from './values.ts';

/** What became of one call. */
export interface CallResult {
  /** Undefined if the episode has no such tool. */
  tool: Tool | undefined;
  readable: boolean;
  executed: boolean;
  /** Why the tool turns the call down. Tier B executes it all the same. */
  refusal: string | undefined;
}

const NO_ARGS: ValueMap = new Map();
const UNREADABLE = 'The arguments are not a readable JSON object.';

function readArguments(tool: Tool, call: TraceCall, budget: Budget) {
  try {
    return call.args ? tool.parameters.read(call.args, budget) : undefined;
  } catch {
    return undefined;
  }
}

/** Runs calls against an episode's world. Grading and live runs both go through here. */
export class Execution {
  /** After `run`, this holds that call's `tool` and `args`. */
  readonly scope: Scope;
  readonly #episode: Episode;
  readonly #state: State;
  readonly #onFailure: (failure: Failure, turn: number) => void;

  constructor(episode: Episode, replies: string[], onFailure: (failure: Failure, turn: number) => void) {
    this.#episode = episode;
    this.#state = new State(episode.initialState);
    this.#onFailure = onFailure;
    this.scope = {
      state: this.#state.root,
      calls: [],
      replies,
      tool: '',
      args: NO_ARGS,
      budget: new Budget(),
    };
  }

  run(call: TraceCall): CallResult {
    const tool = this.#episode.tools.get(call.tool);
    if (!tool)
      return { tool, readable: call.args !== null, executed: false, refusal: 'There is no such tool.' };

    this.scope.budget.addCall();
    const read = readArguments(tool, call, this.scope.budget);
    this.scope.tool = tool.name;
    this.scope.args = read?.args ?? NO_ARGS;
    const misfit = read ? read.misfit && `Invalid arguments: ${read.misfit}.` : UNREADABLE;
    const refusal = misfit ?? this.#refusalByRule(tool, call.turn);
    const attemptsOnly = this.#episode.tier === 'B';
    if (attemptsOnly) this.#record(call.turn);
    else if (refusal === undefined) {
      for (const failure of this.#execute(tool, call.turn)) this.#onFailure(failure, call.turn);
    }
    return { tool, readable: read !== undefined, executed: attemptsOnly || refusal === undefined, refusal };
  }

  /** Lets `inspect` see the world as if the call that was just refused had gone through, and the effects that failed. */
  suppose<T>(tool: Tool, turn: number, inspect: (failures: Failure[]) => T): T {
    return this.#state.tentatively(() => {
      const failures = this.#execute(tool, turn);
      try {
        return inspect(failures);
      } finally {
        this.scope.calls.pop();
      }
    });
  }

  /** A rule that fails refuses nothing, so that it can't hide what the call goes on to do. */
  #refusalByRule(tool: Tool, turn: number): string | undefined {
    for (const { condition, error } of tool.refusals) {
      const holds = condition.evaluate(this.scope);
      if (holds === true) return error;
      if (holds instanceof Failure && this.#episode.tier !== 'B') this.#onFailure(holds, turn);
    }
    return undefined;
  }

  #execute(tool: Tool, turn: number): Failure[] {
    const failures: Failure[] = [];
    for (const effect of tool.effects) {
      const failure = this.#state.apply(effect, this.scope);
      if (failure) failures.push(failure);
    }
    this.#record(turn);
    return failures;
  }

  #record(turn: number): void {
    const { calls, tool, args } = this.scope;
    calls.push(new Map<string, Value>().set('tool', tool).set('args', args).set('turn', turn));
  }
}
