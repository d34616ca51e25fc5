import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import pg from 'pg';
import { packagePath } from '../../src/lib/paths.ts';
import { Client } from './client.ts';

/** With this set to a PostgreSQL server's URL, each store is a new database on it. */
export const POSTGRES_URL = process.env.TEST_DATABASE_URL;

export const OPERATOR_KEY = 'test-operator-key-0123456789abcdefghij';
export const SECRET = 'test-signing-secret-0123456789abcdefghij';
export const CLI = packagePath('dist/cli.js');
export const TEST_PACK = packagePath('test/fixtures/pack');

export const scratchDir = () => mkdtempSync(join(tmpdir(), 'ironhide-test-'));

async function administer(statement) {
  const client = new pg.Client(POSTGRES_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** An empty place for data, as the settings that name it. Several servers may share one. */
export async function createStore({ embedded = !POSTGRES_URL } = {}) {
  const dir = scratchDir();
  const name = `ironhide_${randomUUID().replaceAll('-', '')}`;
  if (!embedded) await administer(`CREATE DATABASE ${name}`);
  return {
    dir,
    env: {
      PORT: '0',
      IRONHIDE_DATA_DIR: dir,
      IRONHIDE_OPERATOR_KEY: OPERATOR_KEY,
      IRONHIDE_SECRET: SECRET,
      IRONHIDE_EPISODES: TEST_PACK,
      IRONHIDE_GRAPHQL_JIT: process.env.TEST_GRAPHQL_JIT ?? 'always',
      ...(!embedded && { DATABASE_URL: Object.assign(new URL(POSTGRES_URL), { pathname: name }).href }),
    },
    async destroy() {
      rmSync(dir, { recursive: true, force: true });
      if (!embedded) await administer(`DROP DATABASE ${name} WITH (FORCE)`);
    },
  };
}

function handleOf(url, logs) {
  const as = (key) => new Client(url, key);
  const operator = as(OPERATOR_KEY);

  /** A verified agent's client, with its `id`. */
  async function addAgent(owner, fields = {}) {
    const { agent_id, api_key } = await owner.ok('POST', '/agents', {
      name: randomUUID(),
      mode: 'ci',
      ...fields,
    });
    await owner.ok('POST', `/agents/${agent_id}/verify`);
    return Object.assign(as(api_key), { id: agent_id });
  }

  /** A new account with one verified agent. */
  async function tenant({ plan = 'unmetered', ...agentFields } = {}) {
    const { account_id, owner_key } = await operator.ok('POST', '/accounts', { name: 'Test', plan_id: plan });
    const owner = as(owner_key);
    return { accountId: account_id, owner, agent: await addAgent(owner, agentFields) };
  }

  return { url, logs, as, operator, anonymous: as(), addAgent, tenant };
}

/** A server in this process, with its `services`. */
export async function serve(env) {
  const [{ readConfig }, { startServer }] = await Promise.all([
    import('../../src/server/config.ts'),
    import('../../src/server/server.ts'),
  ]);
  const logs = [];
  const { url, services, close } = await startServer(readConfig(env), { write: (line) => logs.push(line) });
  return { ...handleOf(url, logs), services, close };
}

/** The built server in a process of its own. `close(signal)` resolves to its exit code. */
export async function spawnServer(env, { nodeArgs = [] } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, CLI, 'serve'], {
    env: { PATH: process.env.PATH, ...env },
  });
  const logs = [];
  const exited = once(child, 'close').then(([code]) => code);
  createInterface(child.stderr).on('line', (line) => logs.push(line));
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      logs.push(line);
      if (line.includes('Ironhide is ready')) resolve(JSON.parse(line).url);
    });
    exited.then((code) => reject(new Error(`The server exited with ${code}: ${logs.join('\n')}`)));
  });
  const close = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  return { ...handleOf(url, logs), child, close };
}
