import { Command } from 'commander';
import { POSTGRES_URL } from '../test/support/server.ts';
import { packs } from './packs.ts';
import { scale } from './scale.ts';
import { versus } from './versus.ts';

const program = new Command('npm run bench --').description(
  'Measures on SQLite, and on PostgreSQL too if TEST_DATABASE_URL is set (see scripts/with-postgres).',
);

const onEachDatabase = (measure) => async (options) => {
  if (options.database !== 'postgresql') await measure({ ...options, embedded: true });
  if (options.database !== 'sqlite' && POSTGRES_URL) await measure({ ...options, embedded: false });
};

program
  .command('versus', { isDefault: true })
  .description('throughput against the peer')
  .option('--database <kind>', 'only sqlite, or only postgresql')
  .option('--only <work...>', 'some of: reread neverRepeated mixed submit')
  .option('--seconds <n>', 'the length of one measurement', Number, 3)
  .option('--rounds <n>', 'measurements to take the median of', Number, 3)
  .option('--agentdojo <runs.jsonl.gz>', 'also measure the grader alone on these runs')
  .action(onEachDatabase(versus));

program
  .command('scale')
  .description('the time of every operation on a small store and on a large one')
  .option('--database <kind>', 'only sqlite, or only postgresql')
  .option('--only <pattern>', 'only the operations whose names match')
  .option('--small <runs>', 'the size of the small store', Number, 10_000)
  .option('--large <runs>', 'the size of the large store', Number, 1_000_000)
  .action(onEachDatabase(scale));

program
  .command('packs')
  .description('a push of the largest pack, and two sweeps of it')
  .option('--database <kind>', 'only sqlite, or only postgresql')
  .option('--samples <n>', 'runs of each episode', Number, 5)
  .action(onEachDatabase(packs));

await program.parseAsync();
