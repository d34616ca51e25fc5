import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { packagePath } from '../../src/lib/paths.ts';
import { CLI, scratchDir } from '../support/server.ts';

/** A user with a scratch folder to work in. With a client, they have its URL and key in their environment. */
export function user(client?, settings = {}) {
  const dir = scratchDir();
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const env = {
    PATH: process.env.PATH,
    IRONHIDE_DATA_DIR: join(dir, 'data'),
    ...(client && { IRONHIDE_URL: client.url, IRONHIDE_API_KEY: client.key }),
    ...settings,
  };

  function start(args, { input = '', env: more = {} } = {}) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: dir, env: { ...env, ...more } });
    child.stdin.on('error', () => {}).end(input);
    const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
      ([[code], stdout, stderr]) => ({ code, stdout, stderr, lastLine: stdout.trimEnd().split('\n').at(-1) }),
    );
    return { child, done };
  }

  const run = (args, options?) => start(args, options).done;
  const path = (name) => join(dir, name);
  return {
    env,
    start,
    run,
    path,
    async json(args, options?) {
      const result = await run([...args, '--json'], options);
      return { ...result, body: JSON.parse(result.stdout) };
    },
    write(name, content) {
      writeFileSync(path(name), content);
      return name;
    },
    read: (name) => readFileSync(path(name), 'utf8'),
    appears: (name) => vi.waitUntil(() => existsSync(path(name)), { timeout: 30_000 }),
  };
}

export const runsUsed = async (client) =>
  (await client.data('{ viewer { account { usage { runsUsed } } } }')).viewer.account.usage.runsUsed;

export const lines = (values) => values.map((value) => JSON.stringify(value)).join('\n');

/** A command that makes a trajectory's calls on its first turn, and says nothing. */
export const caller = ({ calls }) =>
  `node "${packagePath('test/cli/fixtures/caller.cjs')}" ${Buffer.from(JSON.stringify(calls)).toString('base64')}`;

/** A server on a free port, which lists the requests that it got. */
export async function mockServer(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await buffer(request) });
    await handle(requests.at(-1), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** A proxy to a server. `meddle` sees each reply first, and returns true if it has dealt with it. */
export const proxyTo = (target, meddle) =>
  mockServer(async (request, response) => {
    const { method, url, headers, body } = request;
    const reply = await fetch(target + url, { method, headers, body: body.length > 0 ? body : undefined });
    const content = await reply.text();
    if (!meddle(request, response)) response.writeHead(reply.status).end(content);
  });
