import { GraphQLError, Source } from 'graphql';
import { ApiError, type ErrorCode, toApiError } from '../../lib/errors.ts';
import { setErrorHeaders } from '../http/gateway.ts';
import type { Session } from './context.ts';

/** Refusals that are about the request as a whole, and so set its HTTP status. */
const SETS_STATUS: ErrorCode[] = [
  'unauthorized',
  'storage_unavailable',
  'too_many_subscriptions',
  'query_too_complex',
];

const LONGEST_MESSAGE = 1000;

/**
 * Yoga rebuilds an error's location from its source, and a compiled operation's errors have none. Blank
 * text that ends at the same line and column stands in for it.
 */
function placeOf(error: GraphQLError | undefined) {
  const location = error?.locations?.[0];
  if (!location) return {};
  const before = '\n'.repeat(location.line - 1) + ' '.repeat(location.column - 1);
  return { source: new Source(before), positions: [before.length] };
}

export const graphqlErrorOf = ({ code, message, details }: ApiError, at?: GraphQLError) =>
  new GraphQLError(message, {
    ...placeOf(at),
    path: at?.path,
    extensions: { code, errors: details.errors, checkoutUrl: details.checkoutUrl },
  });

function rootCause(error: Error): Error {
  const { originalError } = error as GraphQLError;
  return originalError ? rootCause(originalError) : error;
}

/** Gives an execution error its code, and hides and logs an unexpected one. */
export function presentError({ gateway, request, reply }: Session, error: GraphQLError): GraphQLError {
  const cause = rootCause(error);
  // An error with no path was raised before any resolver ran, by variables that do not fit.
  const isBadInput = !(cause instanceof ApiError) && (!error.path || error.message.startsWith('Argument "'));
  const refusal = isBadInput
    ? new ApiError('validation_error', error.message.slice(0, LONGEST_MESSAGE))
    : toApiError(cause);
  gateway.logFailure(request, refusal);
  if (SETS_STATUS.includes(refusal.code)) setErrorHeaders(reply.status(refusal.status), refusal);
  const presented = graphqlErrorOf(refusal, error);
  if (!error.path && isBadInput) presented.extensions.http = { spec: true, status: 400 };
  return presented;
}
