import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { SetupError } from './errors.ts';
import { isRecord } from './json.ts';

/** What an embedded server generates for itself, and where the CLI finds it. */
export interface LocalCredentials {
  url?: string;
  owner_key?: string;
  operator_key?: string;
  secret?: string;
}

export const dataDirOf = (env: NodeJS.ProcessEnv) =>
  resolve(env.IRONHIDE_DATA_DIR || envPaths('ironhide', { suffix: '' }).data);

export const databaseFile = (dataDir: string) => join(dataDir, 'ironhide.db');
export const credentialsFile = (dataDir: string) => join(dataDir, 'credentials.json');

export function readCredentials(dataDir: string): LocalCredentials {
  const file = credentialsFile(dataDir);
  if (!existsSync(file)) return {};
  const text = new TextDecoder().decode(readFileSync(file));
  try {
    const stored: unknown = JSON.parse(text);
    if (isRecord(stored) && Object.values(stored).every((value) => typeof value === 'string')) return stored;
  } catch {
    // The parser's own message quotes the file, which holds keys.
  }
  throw new SetupError(`${file} is not a JSON object of strings. Repair it, or restore it from a backup.`);
}

/** Replaces the file in one step, so that a crash leaves the old keys or the new ones. */
export function writePrivateJson(file: string, value: object): void {
  const draft = `${file}.${process.pid}.tmp`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, file);
}

export function updateCredentials(dataDir: string, changes: LocalCredentials): void {
  const stored = readCredentials(dataDir);
  const updated = { ...stored, ...changes };
  // A full disk must not stop a restart that has nothing new to write.
  if (JSON.stringify(updated) === JSON.stringify(stored)) return;
  makeDataDir(dataDir);
  writePrivateJson(credentialsFile(dataDir), updated);
}

export const makePrivateFolder = (folder: string) => mkdirSync(folder, { recursive: true, mode: 0o700 });

export function makeDataDir(dataDir: string): void {
  try {
    makePrivateFolder(dataDir);
  } catch (error) {
    throw new SetupError(`IRONHIDE_DATA_DIR: cannot create the folder. ${(error as Error).message}`);
  }
}
