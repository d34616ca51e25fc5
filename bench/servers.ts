import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readOutcome } from '../src/core/verdict/outcome.ts';
import { MASKED_DETAIL } from '../src/core/verdict/verdict.ts';
import { sha256 } from '../src/lib/ids.ts';
import { packagePath } from '../src/lib/paths.ts';
import { Database } from '../src/storage/database.ts';
import { sql } from '../src/storage/sql.ts';
import { CLI, createStore } from '../test/support/server.ts';
import { openPeerStorage, TABLES } from './peer-storage.js';

const stopper = (child) => async () => {
  child.kill();
  await once(child, 'exit');
};

/** Has PostgreSQL do now what its background jobs would otherwise do in the middle of a measurement. */
export async function settle({ DATABASE_URL }) {
  if (!DATABASE_URL) return;
  const storage = openPeerStorage({ DATABASE_URL });
  await storage.exec('VACUUM ANALYZE');
  await storage.exec('CHECKPOINT');
  await storage.close();
}

/** The built server, logging every request to a file. */
export async function startOurs({ dir, env }) {
  await settle(env);
  const log = join(dir, 'server.log');
  const child = spawn(process.execPath, [CLI, 'serve'], {
    env: { ...env, NODE_OPTIONS: process.env.BENCH_NODE_OPTIONS },
    stdio: ['ignore', openSync(log, 'w'), 'inherit'],
  });
  while (!readFileSync(log, 'utf8').includes('\n')) {
    if (child.exitCode !== null) throw new Error('The server did not start');
    await sleep(50);
  }
  return {
    url: JSON.parse(readFileSync(log, 'utf8').split('\n')[0]).url,
    peakMegabytes: () =>
      Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024,
    stop: stopper(child),
  };
}

export async function readRuns({ dir, env }) {
  const db = await Database.open({ databaseUrl: env.DATABASE_URL, dataDir: dir });
  const runs = await db.all(
    sql`SELECT r.*, t."observation" FROM "Run" r JOIN "RunTrace" t ON t."runId" = r."id" ORDER BY r."createdAt"`,
  );
  await db.close();
  return runs;
}

/** The peer, on its own copy of our data. */
export async function startPeer({ env, tenants }, runs) {
  const store = await createStore({ embedded: !env.DATABASE_URL });
  const storage = openPeerStorage(store.env);
  await storage.exec(TABLES);
  await storage.transaction([
    ...tenants.flatMap(({ accountId, agentId, apiKey }) => [
      ['addAccount', [accountId]],
      ['addKey', [sha256(apiKey), accountId, agentId]],
    ]),
    ...runs.flatMap(({ id, agentId, createdAt, episodeRef, outcome, rewardVersion, detail, observation }) => {
      const { status, severity, visibility } = readOutcome(outcome);
      return [
        [
          'addRun',
          [
            id,
            agentId,
            createdAt,
            episodeRef,
            status,
            severity,
            visibility.toUpperCase(),
            rewardVersion,
            detail,
          ],
        ],
        ['addTrace', [id, observation]],
      ];
    }),
  ]);
  await storage.close();
  await settle(store.env);
  const child = fork(packagePath('bench/peer.js'), {
    execArgv: [],
    env: {
      ...store.env,
      NODE_ENV: 'production',
      MASKED_DETAIL: JSON.stringify(Object.fromEntries(MASKED_DETAIL)),
    },
  });
  const [url] = await once(child, 'message');
  return { url, stop: () => stopper(child)().then(store.destroy) };
}
