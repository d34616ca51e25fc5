#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { SetupError } from '../errors.ts';
import { addServerCommands } from './server-commands.ts';

// Each command is imported when it runs, so that the others start quickly.
const program = new Command('ironhide').description(manifest.description).version(manifest.version);

addServerCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`ironhide: ${error.message}`);
  process.exitCode = 2;
}
