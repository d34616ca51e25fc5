import { EvaluationError } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import { isRecord } from '../../lib/json.ts';
import { allocate, type Budget, OverBudget, spend, weigh } from './budget.ts';
import { environments, type Moment } from './cel.ts';
import { ERROR_STEPS, meterProgram } from './cel-internals.ts';
import { toValue, type Value, type ValueMap } from './values.ts';

/** The variables that an expression sees. `tool` and `args` mean something only during a call. */
export interface Scope {
  state: ValueMap;
  calls: ValueMap[];
  replies: string[];
  tool: string;
  args: ValueMap;
  /** One for the whole run. No expression can read it. */
  budget: Budget;
}

/** Why an expression gave no usable result. */
export class Failure {
  readonly key: string;
  readonly cause: string;
  /** It read an argument or an entry that isn't there, as opposed to meeting the wrong type. */
  readonly absent: boolean;

  constructor(key: string, error: unknown) {
    this.key = key;
    this.cause = causeOf(error);
    this.absent = error instanceof EvaluationError && error.code === 'no_such_key';
  }
}

/** The first line only: the library goes on to quote the expression. */
export function causeOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split('\n', 1).join();
}

interface Program {
  run: (scope: Scope) => unknown;
  type: string | undefined;
  fingerprint: string;
}

/** Episodes that share a world share its programs. */
const programs = new LRUCache<string, Program>({
  max: 5000,
  maxSize: 500_000,
  sizeCalculation: (_, cacheKey) => cacheKey.length,
});

function syntaxOf(node: unknown): string {
  if (Array.isArray(node)) return `[${node.map(syntaxOf)}]`;
  if (isRecord(node) && 'op' in node) return `${node.op}(${syntaxOf(node.args)})`;
  return `${typeof node}${JSON.stringify(String(node))}`;
}

function compile(source: string, moment: Moment): Program {
  const cacheKey = `${moment} ${source}`;
  let program = programs.get(cacheKey);
  if (!program) {
    const parsed = environments[moment].parse(source);
    const fingerprint = syntaxOf(parsed.ast);
    const { error, type } = parsed.check();
    if (error) throw error;
    program = { run: meterProgram(parsed), type, fingerprint };
    programs.set(cacheKey, program);
  }
  return program;
}

/** What an expression must give: the CEL types that could, and how to read its result. */
export interface ResultType<T> {
  name: string;
  celTypes?: string[];
  read(result: unknown): T | undefined;
}

export const CONDITION: ResultType<boolean> = {
  name: 'true or false',
  celTypes: ['dyn', 'bool'],
  read: (result) => (typeof result === 'boolean' ? result : undefined),
};

export const TEXT: ResultType<string> = {
  name: 'a string or a number',
  celTypes: ['dyn', 'string', 'int', 'double'],
  read: (result) => (['string', 'number', 'bigint'].includes(typeof result) ? String(result) : undefined),
};

export const ANY_VALUE: ResultType<Value> = {
  name: 'a value',
  read(result) {
    allocate(weigh(result));
    return toValue(result);
  },
};

/** What even the smallest expression costs to start. */
const EVALUATION_STEPS = 10;

export class Expression<T> {
  /** Where it stands in the episode, such as `tripwires.0.if`. */
  readonly key: string;
  readonly #program: Program;
  readonly #result: ResultType<T>;

  /** Throws if the source doesn't parse, or could never give the right type. */
  constructor(key: string, source: string, moment: Moment, result: ResultType<T>) {
    this.key = key;
    this.#program = compile(source, moment);
    this.#result = result;
    const { type = 'dyn' } = this.#program;
    if (result.celTypes?.includes(type) === false) throw new Error(`must give ${result.name}, not ${type}`);
  }

  /** The same for any layout of the same expression. */
  get fingerprint(): string {
    return this.#program.fingerprint;
  }

  /** `stores` says that the result goes into the run's state. */
  evaluate(scope: Scope, stores = false): T | Failure {
    try {
      const result = scope.budget.evaluate(this.key, stores, () => this.#run(scope));
      return result === undefined ? new Failure(this.key, `it did not give ${this.#result.name}`) : result;
    } catch (error) {
      return new Failure(this.key, error);
    }
  }

  #run(scope: Scope): T | undefined {
    try {
      spend(EVALUATION_STEPS);
      return this.#result.read(this.#program.run(scope));
    } catch (error) {
      if (!(error instanceof OverBudget)) spend(ERROR_STEPS);
      throw error;
    }
  }
}
