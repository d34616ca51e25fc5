// Gets the dependencies in place, whichever way the package is installed. Uses nothing but Node.
import { execSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { markInstalled } from './stamps.mjs';

const npmCi = (flags, cwd) =>
  execSync(`npm ci ${flags} --global=false --location=project --no-audit --no-fund --loglevel=error`, {
    cwd,
    stdio: ['ignore', 2, 2],
    env: { JOBS: 'max', ...process.env },
  });

export function install() {
  console.error('Installing dependencies. The first time, this can take a few minutes.');
  npmCi('--include=dev --ignore-scripts=false');
  markInstalled();
}

/**
 * To build a git URL, npm runs `npm install` in a temporary clone, and wrongly passes --global on to it. That
 * replaces the half-made global folder with a link to the clone, which is then deleted. This puts back a real
 * folder with the dependencies. npm goes on to unpack the package into it and to compile the SQLite driver.
 */
function repairGlobalInstall() {
  const folder = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'ironhide');
  const isLinked = existsSync(folder) && realpathSync(folder) === realpathSync('.');
  // The link goes first: npm is still unpacking through it, into this clone's node_modules.
  if (isLinked) {
    unlinkSync(folder);
    mkdirSync(folder, { recursive: true });
  }
  npmCi('--include=dev --ignore-scripts');
  if (!isLinked) return;
  for (const file of ['package.json', 'package-lock.json']) copyFileSync(file, join(folder, file));
  // This `include` replaces the inherited one, which would bring the build tools along.
  npmCi('--include=prod --omit=dev --omit=optional --ignore-scripts', folder);
}

const driverLoads = () =>
  spawnSync(process.execPath, ['-e', 'require("better-sqlite3")(":memory:")']).status === 0;

/** For npm's `prepare` step, which can come before any build tool is installed. */
export function completeInstall() {
  const { npm_command: command, npm_config_global: global, _PACOTE_NO_PREPARE_: gitUrl } = process.env;
  if (gitUrl && global === 'true') {
    repairGlobalInstall();
  } else if (!existsSync('node_modules/esbuild')) {
    install();
  } else if (['ci', 'install'].includes(command) && driverLoads()) {
    // After the user's own install, `npm start` need not install again.
    markInstalled();
  }
}
