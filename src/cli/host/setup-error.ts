import { SetupError } from '../../lib/errors.ts';

/** A full disk, a missing permission or a refused connection is no bug, and needs no stack trace. */
export function asSetupError(what: string, cause: unknown): SetupError {
  if (cause instanceof SetupError) return cause;
  const { message, code } = cause as NodeJS.ErrnoException;
  const reason = (message || code)?.trim().replaceAll(/\s*\n\s*/g, ' ');
  return new SetupError(`${what}: ${reason}`, { cause });
}
