// Content hashes that tell whether an install or a build is still current. Uses nothing but Node.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const filesIn = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .filter((name) => name !== 'generated')
        .sort()
        .flatMap((name) => filesIn(join(path, name)))
    : [path];

export function hashOf(paths) {
  const hash = createHash('sha256');
  for (const file of paths.filter(existsSync).flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

const isCurrent = (stamp, value) => existsSync(stamp) && readFileSync(stamp, 'utf8') === value;

export function unlessCurrent(stamp, value, work) {
  if (isCurrent(stamp, value)) return;
  work();
  writeFileSync(stamp, value);
}

const INSTALL_STAMP = 'node_modules/.stamp';
// The SQLite driver is native code, so another Node version needs another install.
const packages = () => `${hashOf(['package-lock.json'])} ${process.versions.modules}`;

export const isInstalled = () => isCurrent(INSTALL_STAMP, packages());
export const markInstalled = () => writeFileSync(INSTALL_STAMP, packages());

const BUILD_STAMP = 'dist/.stamp';
const sources = () =>
  hashOf(['src', 'prisma/schema.prisma', 'scripts/build.mjs', 'package.json', 'package-lock.json']);

export const isBuilt = () => isCurrent(BUILD_STAMP, sources());
export const markBuilt = () => writeFileSync(BUILD_STAMP, sources());
