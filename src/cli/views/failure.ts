import { CommanderError } from 'commander';
import { undecided } from '../../core/reports/from-graphql.ts';
import { asCliError, CliError, EXIT } from '../cli-error.ts';
import { printGateLine } from './gate-line.ts';
import { note, printJson } from './output.ts';

export function reportFailure(thrown: unknown, { command, json }: { command?: string; json: boolean }): void {
  const isUsage = thrown instanceof CommanderError;
  const { message, code, partial } = isUsage
    ? new CliError(thrown.message, 'usage_error')
    : asCliError(thrown);
  // Commander has printed its own.
  if (!isUsage) note(...`ironhide: ${message}`.split('\n'));
  if (process.env.IRONHIDE_DEBUG) console.error(thrown);
  if (json) printJson({ ...partial, error: { code, message } });
  if (command === 'test') printGateLine(undecided(code), { json });
  process.exitCode = EXIT.error;
}
