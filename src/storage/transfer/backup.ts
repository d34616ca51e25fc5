import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  credentialsFile,
  databaseFile,
  makeDataDir,
  makePrivateFolder,
  readCredentials,
  writePrivateJson,
} from '../../lib/data-dir.ts';
import { SetupError } from '../../lib/errors.ts';
import { countRows, inspect, requireIntact, requireKnownFormat } from './embedded.ts';

const PRIVATE = 0o600;

/** What a backup holds. The database is last, so that a restored one never lacks its secrets. */
const contentsOf = (folder: string) => [credentialsFile(folder), databaseFile(folder)];

/** In the form that `sha256sum --check` reads. SQLite itself would not notice a changed byte in a value. */
const checksumFile = (folder: string) => join(folder, 'SHA256SUMS');

async function checksumLine(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of fs.createReadStream(file, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return `${hash.digest('hex')}  ${basename(file)}`;
}

const isTaken = (path: string) => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;

function flush(path: string): void {
  const isFolder = fs.statSync(path).isDirectory();
  // Windows cannot flush a folder.
  if (isFolder && process.platform === 'win32') return;
  const descriptor = fs.openSync(path, isFolder ? 'r' : 'r+');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Work is done in a private folder, and takes its real name only once it is whole. */
async function withDraft<Result>(prefix: string, work: (draft: string) => Promise<Result>): Promise<Result> {
  const draft = fs.mkdtempSync(`${prefix}.partial-`);
  try {
    return await work(draft);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

function snapshot(dataDir: string, draft: string): void {
  const credentials = readCredentials(dataDir);
  fs.writeFileSync(databaseFile(draft), '', { mode: PRIVATE });
  // One read transaction, which under WAL holds up no writer.
  inspect(dataDir, (source) => source.prepare('VACUUM INTO ?').run(databaseFile(draft)));
  // The URL is left out: it would point a restored folder's CLI at the original server.
  writePrivateJson(credentialsFile(draft), { ...credentials, url: undefined });
  // An owner key that was rotated meanwhile may not be the one that the copy knows.
  if (!isDeepStrictEqual(readCredentials(dataDir), credentials)) snapshot(dataDir, draft);
}

const countRuns = (folder: string) =>
  inspect(folder, (database) => {
    requireKnownFormat(database);
    requireIntact(database);
    return countRows(database, '"Run"');
  });

/** Copies a data folder, as it is at one moment, to a new folder. Returns the number of runs in the copy. */
export async function backUp(dataDir: string, target: string): Promise<number> {
  if (isTaken(target)) throw new SetupError(`${target} already exists. Name a new folder for each backup.`);
  inspect(dataDir, requireKnownFormat);
  makePrivateFolder(dirname(target));
  return withDraft(target, async (draft) => {
    snapshot(dataDir, draft);
    const runs = countRuns(draft);
    const lines = await Promise.all(contentsOf(draft).map(checksumLine));
    fs.writeFileSync(checksumFile(draft), `${lines.join('\n')}\n`, { mode: PRIVATE, flush: true });
    flush(databaseFile(draft));
    flush(draft);
    // This fails if anything but an empty folder has taken the name since.
    fs.renameSync(draft, target);
    flush(dirname(target));
    return runs;
  });
}

function requireVacant(dataDir: string): void {
  // SQLite would replay another database's leftover log into the restored one.
  const logs = ['-wal', '-shm', '-journal'].map((suffix) => databaseFile(dataDir) + suffix);
  const found = [...contentsOf(dataDir), ...logs].filter(isTaken).map((file) => basename(file));
  if (found.length > 0) {
    throw new SetupError(
      `${dataDir} already holds ${found.join(', ')}. Stop its server and move them all away, ` +
        'or set IRONHIDE_DATA_DIR to an empty folder.',
    );
  }
}

/** Returns the number of runs restored. */
export async function restore(backup: string, dataDir: string): Promise<number> {
  const missing = [backup, checksumFile(backup), ...contentsOf(backup)].find((path) => !fs.existsSync(path));
  if (missing) throw new SetupError(`${backup} is not a whole Ironhide backup: ${missing} is missing.`);
  requireVacant(dataDir);
  const checksums = fs.readFileSync(checksumFile(backup), 'utf8');
  makeDataDir(dataDir);
  return withDraft(join(dataDir, 'restore'), async (draft) => {
    for (const original of contentsOf(backup)) {
      const copy = join(draft, basename(original));
      fs.copyFileSync(original, copy);
      fs.chmodSync(copy, PRIVATE);
      if (!checksums.includes(await checksumLine(copy))) {
        throw new SetupError(`The backup is damaged: ${original} does not match its checksum.`);
      }
      flush(copy);
    }
    const runs = countRuns(draft);
    // Unlike a rename, a link never replaces the file of a server that has started meanwhile.
    for (const copy of contentsOf(draft)) fs.linkSync(copy, join(dataDir, basename(copy)));
    flush(dataDir);
    return runs;
  });
}
