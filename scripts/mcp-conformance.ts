// Runs the scenarios of the official MCP conformance suite that apply to a server with only text tools.
// The suite needs Node 22 or later, so it is fetched here and is no dependency.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { packagePath } from '../src/lib/paths.ts';
import { createStore, spawnServer } from '../test/support/server.ts';

const SUITE = '@modelcontextprotocol/conformance@0.2.0-alpha.12';
const EVERY_REVISION = [
  'tools-list',
  'tools-call-simple-text',
  'tools-call-error',
  'dns-rebinding-protection',
];
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'ping', ...EVERY_REVISION],
  '2026-07-28': ['server-stateless', 'http-header-validation', ...EVERY_REVISION],
};

/** These checks take a tool that asks the client's model for text, which no episode can have. */
const NEED_SAMPLING = ['ServerRejectsUndeclaredCapability', 'MissingCapabilityHttp400'];

const store = await createStore({ embedded: true });
const server = await spawnServer({
  ...store.env,
  IRONHIDE_EPISODES: packagePath('test/api/mcp/fixtures/pack'),
});
const run = await (await server.tenant()).agent.ok('POST', '/ci/episode/conformance/start');

// The suite sends no credential, so this adds the run's token.
const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${run.run_token}` };
  const forwarded = request(run.mcp_url, { method: incoming.method, headers }, (reply) =>
    reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
  );
  incoming.pipe(forwarded);
});
await once(proxy.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${proxy.address().port}/mcp`;

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    const options = ['--url', url, '--scenario', scenario, '--spec-version', revision];
    const suite = spawn('npx', ['--yes', '--loglevel=error', SUITE, 'server', ...options], {
      cwd: store.dir,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const [output, [code]] = await Promise.all([text(suite.stdout), once(suite, 'close')]);
    const failed = Array.from(output.matchAll(/^ {2}- (\w+): /gm), ([, check]) => check);
    const isOk = code === 0 || (failed.length > 0 && failed.every((check) => NEED_SAMPLING.includes(check)));
    console.log(`${revision} ${scenario}: ${isOk ? /Passed: \S+\d/.exec(output)?.[0] : `failed\n${output}`}`);
    if (!isOk) process.exitCode = 1;
  }
}

proxy.close();
await server.close();
await store.destroy();
