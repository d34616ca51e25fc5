// Gets the dependencies in place, whichever way the package is installed. Uses nothing but Node.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { markInstalled } from './stamps.mjs';

export function install() {
  console.error('Installing dependencies. The first time, this can take a few minutes.');
  const flags = '--include=dev --ignore-scripts=false --global=false --location=project';
  execSync(`npm ci ${flags} --no-audit --no-fund --loglevel=error`, {
    stdio: ['ignore', 2, 2],
    env: { JOBS: 'max', ...process.env },
  });
  markInstalled();
}

const driverLoads = () =>
  spawnSync(process.execPath, ['-e', 'require("better-sqlite3")(":memory:")']).status === 0;

/** For npm's `prepare` step, which can come before any build tool is installed. */
export function completeInstall() {
  if (!existsSync('node_modules/esbuild')) {
    install();
  } else if (['ci', 'install'].includes(process.env.npm_command) && driverLoads()) {
    // After the user's own install, `npm start` need not install again.
    markInstalled();
  }
}
