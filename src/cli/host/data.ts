import { resolve } from 'node:path';
import { credentialsFile, databaseFile, dataDirOf, readCredentials } from '../../lib/data-dir.ts';
import { SetupError } from '../../lib/errors.ts';
import { backUp, restore } from '../../storage/transfer/backup.ts';
import { move } from '../../storage/transfer/move.ts';
import { say } from '../views/output.ts';
import { asSetupError } from './setup-error.ts';

const SECRETS = [
  ['IRONHIDE_OPERATOR_KEY', 'operator_key'],
  ['IRONHIDE_SECRET', 'secret'],
] as const;

const OTHER_SETTINGS = 'Keep its other settings too, above all IRONHIDE_EPISODES and IRONHIDE_PLANS.';

async function attempt(action: string, work: () => Promise<string[]>): Promise<void> {
  try {
    say(...(await work()));
  } catch (error) {
    throw asSetupError(`Cannot ${action}`, error);
  }
}

function embeddedDataDir(): string {
  if (process.env.DATABASE_URL) {
    throw new SetupError(
      'DATABASE_URL is set, and this command is for the embedded database. ' +
        'Use pg_dump and pg_restore for PostgreSQL, or unset it.',
    );
  }
  return dataDirOf(process.env);
}

function secretsLeftOut(folder: string): string[] {
  const stored = readCredentials(folder);
  return SECRETS.filter(([setting, field]) => !stored[field] || process.env[setting]).map(
    ([setting]) =>
      `${setting} is a setting, so it is not in the backup. A restored server needs the same value.`,
  );
}

export function backupCommand(target: string): Promise<void> {
  const dataDir = embeddedDataDir();
  const folder = resolve(target);
  return attempt(`back up ${dataDir} to ${folder}`, async () => [
    `Backed up ${dataDir} to ${folder} (runs: ${await backUp(dataDir, folder)}). It holds keys: keep it private.`,
    ...secretsLeftOut(folder),
  ]);
}

export function restoreCommand(backup: string): Promise<void> {
  const dataDir = embeddedDataDir();
  const folder = resolve(backup);
  return attempt(`restore ${folder} to ${dataDir}`, async () => [
    `Restored ${folder} to ${dataDir} (runs: ${await restore(folder, dataDir)}).`,
    ...secretsLeftOut(dataDir),
    `Start the server with \`ironhide serve\`. ${OTHER_SETTINGS}`,
  ]);
}

export function moveCommand(): Promise<void> {
  const url = process.env.DATABASE_URL ?? '';
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new SetupError('DATABASE_URL: must be the postgresql:// URL of the empty database to move to');
  }
  const dataDir = dataDirOf(process.env);
  return attempt(`move ${databaseFile(dataDir)} to the database at DATABASE_URL`, async () => {
    const stored = readCredentials(dataDir);
    const counts = await move(dataDir, url);
    return [
      `Moved ${databaseFile(dataDir)} to PostgreSQL. Rows, counted on both sides:`,
      ...[...counts].map(([table, rows]) => `${String(rows).padStart(10)}  ${table}`),
      '',
      'Start the server with this DATABASE_URL and with:',
      ...SECRETS.map(([setting, field]) => {
        const generated = stored[field]
          ? `, or if it had none, "${field}" in ${credentialsFile(dataDir)}`
          : '';
        return `  ${setting}: the embedded server's setting${generated}`;
      }),
      OTHER_SETTINGS,
      'The embedded database is kept as it was. Runs stored in it from now on will not reach PostgreSQL.',
    ];
  });
}
