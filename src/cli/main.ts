#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addClientCommands } from './commands/index.ts';
import { addServerCommands } from './host/commands.ts';

// Each command is imported when it runs, so that the others start quickly.
const program = new Command('ironhide')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride();

addServerCommands(program);
addClientCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError && error.exitCode === 0)) {
    const { reportFailure } = await import('./views/failure.ts');
    reportFailure(error, { command: program.args[0], json: program.args.includes('--json') });
  }
}
