import { SetupError } from '../lib/errors.ts';

/** 1 is kept for a judgement, so that a pipeline can tell a bad agent from a bad setup. */
export const EXIT = { failed: 1, error: 2 } as const;

/** Stops a command. Its message names the cause and says what to do. */
export class CliError extends SetupError {
  /** What the command had achieved, for `--json`. */
  partial: object = {};

  constructor(
    message: string,
    /** The server's error code, or one of the client's own. */
    readonly code = 'cli_error',
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const asCliError = (error: unknown) =>
  error instanceof CliError ? error : Object.assign(new CliError(messageOf(error)), { cause: error });
