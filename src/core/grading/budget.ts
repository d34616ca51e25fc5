import { LIMITS } from '../../lib/limits.ts';

// Work is counted and never timed, so that a replay runs out at the same step on any machine.

/** What reading this many characters costs: one step. */
export const CHARACTERS_PER_STEP = 16;
/** What a list's item or a map's entry is taken to occupy. */
export const ITEM_BYTES = 16;

export class OverBudget extends Error {}

const TOO_MANY_STEPS = new OverBudget('it took more steps than one evaluation may');
const TOO_MUCH_MEMORY = new OverBudget('it took more memory than one evaluation may');
const RUN_OUT_OF_STEPS = new OverBudget('the run has used up its steps');
const RUN_OUT_OF_MEMORY = new OverBudget('the run has stored more than it may');

/** The evaluation under way. Evaluations are synchronous and never nest, so there is only ever one. */
const meter = { steps: 0, bytes: 0, whenSpent: TOO_MANY_STEPS, budget: undefined as Budget | undefined };

export function spend(steps: number): void {
  meter.steps -= steps;
  if (meter.steps < 0) throw meter.whenSpent;
}

export function spendOnText(length: number): void {
  spend(Math.ceil(length / CHARACTERS_PER_STEP));
}

/** Call it before making something large, not after. */
export function allocate(bytes: number): void {
  meter.bytes += bytes;
  if (meter.bytes > LIMITS.evaluationBytes) throw TOO_MUCH_MEMORY;
  spendOnText(bytes);
}

/** The bytes of a value written out. It pays as it goes, since shared parts can make a small value vast. */
export function weigh(value: unknown): number {
  spend(2);
  if (typeof value === 'string' || value instanceof Uint8Array) return ITEM_BYTES + value.length;
  if (typeof value !== 'object' || value === null) return ITEM_BYTES;
  let bytes = 4 * ITEM_BYTES;
  if (Array.isArray(value)) for (const item of value) bytes += weigh(item);
  else {
    for (const [key, item] of value instanceof Map ? value : Object.entries(value)) {
      bytes += weigh(key) + weigh(item);
    }
  }
  return bytes;
}

/** Pays for work whose result is cached. Each run pays once, whatever the cache happens to hold. */
export function spendOnce(key: string, steps: number): void {
  if (meter.budget?.hasPaidFor(key)) return;
  spend(steps);
  meter.budget?.notePaid(key, steps);
}

/** A cache behind `spendOnce` must hold more work than this, or a run could make it churn for nothing. */
export const REMEMBERED_STEPS = 2_000_000;

/** What one run may still spend on its expressions and parameter schemas. */
export class Budget {
  /** The first evaluation that ran out. Such a run can't pass, whatever became of that failure. */
  overrun: { key: string; cause: string } | undefined;
  storedBytes = 0;
  #steps: number = LIMITS.runSteps;
  #paid: Set<string> | undefined;
  #paidSteps = 0;

  /** A long run needs more than a short one, and only a short one is graded on the server's own thread. */
  addCall(): void {
    this.#steps += LIMITS.runStepsPerCall;
  }

  /** Runs one evaluation. If it `stores` its result, all that it made is taken to stay in memory. */
  evaluate<T>(key: string, stores: boolean, work: () => T): T {
    const allowed = Math.min(this.#steps, LIMITS.evaluationSteps);
    meter.steps = allowed;
    meter.bytes = 0;
    meter.whenSpent = allowed < LIMITS.evaluationSteps ? RUN_OUT_OF_STEPS : TOO_MANY_STEPS;
    meter.budget = this;
    try {
      const result = work();
      if (stores) this.#store(meter.bytes);
      return result;
    } catch (error) {
      if (error instanceof OverBudget) this.overrun ??= { key, cause: error.message };
      throw error;
    } finally {
      this.#steps -= allowed - Math.max(meter.steps, 0);
      meter.budget = undefined;
    }
  }

  hasPaidFor(key: string): boolean {
    return this.#paid?.has(key) ?? false;
  }

  notePaid(key: string, steps: number): void {
    if (this.#paidSteps + steps > REMEMBERED_STEPS) return;
    this.#paidSteps += steps;
    this.#paid = (this.#paid ?? new Set()).add(key);
  }

  #store(bytes: number): void {
    if (this.storedBytes + bytes > LIMITS.runStoredBytes) throw RUN_OUT_OF_MEMORY;
    this.storedBytes += bytes;
  }
}
