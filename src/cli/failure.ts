import { CommanderError } from 'commander';
import { asCliError, EXIT } from './cli-error.ts';
import { note, printJson } from './output.ts';

export function reportFailure(thrown: unknown, { json }: { command?: string; json: boolean }): void {
  const { message, code, partial } = asCliError(thrown);
  // Commander has printed its own.
  if (!(thrown instanceof CommanderError)) note(...`ironhide: ${message}`.split('\n'));
  if (process.env.IRONHIDE_DEBUG) console.error(thrown);
  if (json) printJson({ ...partial, error: { code, message } });
  process.exitCode = EXIT.error;
}
