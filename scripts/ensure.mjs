// Installs and builds whatever is missing or out of date, so that one npm command works on a fresh clone.
import { execSync } from 'node:child_process';
import { hashOf, isBuilt, unlessCurrent } from './stamps.mjs';

// The SQLite driver is native code, so another Node version needs another install.
const install = `${hashOf(['package-lock.json'])} ${process.versions.modules}`;

unlessCurrent('node_modules/.stamp', install, () => {
  console.error('Installing dependencies. The first time, this can take a few minutes.');
  execSync('npm ci --include=dev --no-audit --no-fund --loglevel=error', {
    stdio: ['ignore', 2, 2],
    env: { JOBS: 'max', ...process.env },
  });
});
if (!isBuilt()) await import('./build.mjs');
