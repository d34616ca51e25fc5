import type { ExecutionResult } from 'graphql';
import type { Session } from './context.ts';
import { presentError } from './errors.ts';
import { checkCost } from './query-limits.ts';

/** One request's run of an operation. */
export interface OperationRun {
  session: Session;
  cost: number;
}

interface OperationPlugin {
  /** Throws to refuse the operation before any resolver runs. */
  before?(run: OperationRun): void;
  /** Reshapes a result, a refusal or a subscription's event. */
  after?(run: OperationRun, result: ExecutionResult): ExecutionResult;
}

const limitCost: OperationPlugin = { before: ({ cost }) => checkCost(cost) };

const presentErrors: OperationPlugin = {
  after({ session }, result) {
    if (!result.errors) return result;
    const { errors, ...rest } = result;
    return { errors: errors.map((error) => presentError(session, error)), ...rest };
  },
};

/** After any error, the request is searched for tool calls that went unrecorded. */
const confirmCalls: OperationPlugin = {
  after({ session }, result) {
    session.request.tookAllCalls = !result.errors;
    return result;
  },
};

/**
 * Whatever shapes a reply goes in this list, and not among Yoga's plugins: a repeated POST skips Yoga, and
 * every operation passes through here. A cached reply is one that did.
 */
export const OPERATION_PLUGINS: OperationPlugin[] = [limitCost, confirmCalls, presentErrors];
