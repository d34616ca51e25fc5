import type { Command } from 'commander';

/** The commands that work on a server's own data, and not through its API. */
export function addServerCommands(program: Command): void {
  program
    .command('serve')
    .description('run the server; see docs/configuration.md for its settings')
    .action(async () => (await import('./serve.ts')).serve());
}
