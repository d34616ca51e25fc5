import type { Command } from 'commander';

/** The commands that work on a server's own data, and not through its API. */
export function addServerCommands(program: Command): void {
  program
    .command('serve')
    .description('run the server; see docs/configuration.md for its settings')
    .action(async () => (await import('./serve.ts')).serve());

  program
    .command('backup')
    .description('copy the embedded database and its generated secrets; the server can keep running')
    .argument('<target>', 'the folder to create')
    .action(async (target: string) => (await import('./data.ts')).backupCommand(target));

  program
    .command('restore')
    .description('restore a backup into an empty data folder (IRONHIDE_DATA_DIR)')
    .argument('<backup>', 'a folder made by `ironhide backup`')
    .action(async (backup: string) => (await import('./data.ts')).restoreCommand(backup));

  program
    .command('move')
    .description('copy a stopped embedded server to the empty PostgreSQL database at DATABASE_URL')
    .action(async () => (await import('./data.ts')).moveCommand());
}
