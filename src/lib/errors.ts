/** Every error that the API can give. docs/errors.md is generated from this table. */
export const ERRORS = {
  malformed_json: [400, 'The body is not valid UTF-8 JSON.'],
  bad_request: [400, 'The request is not valid HTTP for this route.'],
  query_too_complex: [400, 'A GraphQL operation is past a limit on size, depth, aliases or cost.'],
  unauthorized: [401, 'The credential is missing, unknown, expired or revoked.'],
  requires_checkout: [402, 'The plan switch would raise the price or the quota.'],
  run_quota_exceeded: [402, "The account's pool of runs is spent."],
  operator_only: [403, 'The action takes the operator key or, to register an agent, an owner key.'],
  owner_only: [403, "The action takes the account's owner key."],
  insufficient_scope: [403, 'A viewer token only reads, and a run token only calls the tools of its run.'],
  origin_not_allowed: [
    403,
    'The MCP route was called from a web page whose origin the server does not list.',
  ],
  contract_v1_retired: [403, 'Only the operator may put an agent on contract v1.'],
  account_not_found: [404, 'No such account is visible to the caller.'],
  agent_not_found: [404, 'No such agent is visible to the caller.'],
  episode_not_found: [404, 'No such episode is visible to the caller.'],
  pack_not_found: [404, 'No such pack is visible to the caller.'],
  run_not_found: [404, 'No such run is visible to the caller.'],
  sweep_not_found: [404, 'No such sweep is visible to the caller.'],
  route_not_found: [404, 'No route has this method and path.'],
  method_not_allowed: [405, 'The MCP route takes only POST: it has no sessions and no event stream.'],
  name_taken: [409, 'Another agent, or another pack, of the account has this name.'],
  agent_not_verified: [409, 'The agent has to be verified before it runs episodes.'],
  too_many_packs: [409, 'The account has as many packs as it may. Remove one first.'],
  idempotency_conflict: [409, 'The idempotency key was first used with another request.'],
  no_observed_state: [409, 'The live run has not been submitted, so it has no verdict yet.'],
  run_closed: [409, 'The live run was submitted or has expired, so it takes no more calls.'],
  sweep_closed: [409, 'The sweep was finished or has expired, so it starts no more runs.'],
  no_live_form: [409, 'A Tier W episode is graded on an uploaded state and cannot be run live.'],
  episode_class_not_replayable: [409, 'Tier A and Tier B runs cannot be replayed.'],
  no_replayable_trace: [409, 'The run stored no executable trace.'],
  spec_unavailable: [409, "The run's episode is no longer served."],
  payload_too_large: [413, 'The request is past a limit on bytes or calls.'],
  unsupported_media_type: [415, 'The Content-Type header cannot be read, or is not JSON at /graphql.'],
  validation_error: [422, 'A field is missing, unknown or wrong. `errors` names each one.'],
  invalid_pack: [422, 'A pushed pack does not load. The message gives the file and line of each problem.'],
  unknown_plan: [422, 'The plan is not in the catalog.'],
  rate_limited: [429, 'Too many requests or failed logins. `Retry-After` says how long to wait.'],
  too_many_subscriptions: [429, 'The credential has too many subscriptions open.'],
  internal_error: [500, 'A fault in the server. Its log has the cause under the request id.'],
  feature_dark: [503, 'Executable effects are switched off on this server.'],
  contract_unavailable: [503, 'This server does not serve that wire contract.'],
  storage_unavailable: [503, 'The database is down or full. Retry with the same idempotency key.'],
} as const satisfies Record<string, readonly [status: number, meaning: string]>;

export type ErrorCode = keyof typeof ERRORS;

export interface FieldError {
  field: string;
  message: string;
}

interface ErrorDetails {
  errors?: FieldError[];
  checkoutUrl?: string;
  retryAfterSeconds?: number;
}

/** A refusal whose code, message and details are safe to show to the caller. */
export class ApiError extends Error {
  readonly status: number;

  constructor(
    readonly code: ErrorCode,
    message: string = ERRORS[code][1],
    readonly details: ErrorDetails = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.status = ERRORS[code][0];
  }
}

export const listFieldErrors = (errors: FieldError[]) =>
  errors.map(({ field, message }) => `${field}: ${message}`).join('; ');

export const validationError = (errors: FieldError[]) =>
  new ApiError('validation_error', listFieldErrors(errors), { errors });

export const invalidField = (field: string, message: string) => validationError([{ field, message }]);

/** Hides an unexpected error behind `internal_error`, keeping it as the cause for the log. */
export const toApiError = (error: unknown) =>
  error instanceof ApiError ? error : new ApiError('internal_error', undefined, {}, { cause: error });

/** A problem with settings or stored data that stops a command. Its message is all that the user needs. */
export class SetupError extends Error {}
