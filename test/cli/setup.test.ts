import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { serverForFile, siteForTest } from '../support/fixtures.ts';
import { CAREFUL } from '../support/trajectories.ts';
import { mockServer, user } from './support.ts';

const server = await serverForFile();
const submit = [['submit', '-', '--episode', 'lead-export'], { input: JSON.stringify(CAREFUL) }];

describe('login and connect', () => {
  it('save private keys that later commands use, and keep the owner key', async () => {
    const { owner } = await server.tenant();
    const me = user();
    const login = await me.run(['login', '--url', `${server.url}/`], { input: `${owner.key}\r\n` });
    expect(login.code).toBe(0);
    expect(login.stdout).not.toContain(owner.key);

    const { body } = await me.json(['connect', 'mailer']);
    expect(await server.as(body.api_key).ok('GET', '/agents')).toMatchObject([
      { name: 'mailer', status: 'verified' },
    ]);
    expect(statSync(me.path('data/logins.json')).mode & 0o777).toBe(0o600);
    expect((await me.run(...submit)).code).toBe(0);
    expect(await owner.ok('GET', `/agents/${body.agent_id}`)).toMatchObject({ run_count: 1 });

    expect(await me.run(['connect', 'mailer'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--rotate'),
    });
    const rotated = await me.json(['connect', 'mailer', '--rotate']);
    expect(rotated.body.agent_id).toBe(body.agent_id);
    expect((await server.as(body.api_key).get('/agents')).status).toBe(401);
    expect((await me.run(...submit)).code).toBe(0);
  });

  it('save nothing for a wrong key', async () => {
    const me = user();
    const { code, stderr } = await me.run(['login', '--url', server.url, '--key', 'wk_owner_wrong']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('unauthorized')]);
    expect(() => me.read('data/logins.json')).toThrow('ENOENT');
  });
});

it('sends saved and local keys only to their own server, even when that moves to another port', async () => {
  const site = await siteForTest({ embedded: true });
  const first = await site.start();
  const other = await mockServer((_request, response) => response.end('{}'));
  const me = user(undefined, { IRONHIDE_DATA_DIR: site.dir });
  expect((await me.run(['connect', 'mailer'])).code).toBe(0);

  const elsewhere = await me.run(['usage'], { env: { IRONHIDE_URL: other.url } });
  expect([elsewhere.code, elsewhere.stderr]).toEqual([2, expect.stringContaining(`no key for ${other.url}`)]);
  expect(other.requests).toEqual([]);

  await first.close();
  const second = await site.start();
  expect((await me.run(...submit)).code).toBe(0);
  const byName = { env: { IRONHIDE_URL: second.url.replace('127.0.0.1', 'localhost') } };
  expect((await me.json(['usage'], byName)).body).toMatchObject({ plan_id: 'unmetered', runs_used: 1 });
});

it('follows no redirect', async () => {
  const target = await mockServer((_request, response) => response.end('{}'));
  const moved = await mockServer((_request, response) =>
    response.writeHead(307, { location: target.url }).end(),
  );
  const { code, stderr } = await user({ url: moved.url, key: 'wk_live_any' }).run(['usage']);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`a redirect to ${target.url}`)]);
  expect(target.requests).toEqual([]);
});

it("takes an owner's only agent, and asks which once there are several", async () => {
  const { owner } = await server.tenant();
  const me = user(owner);
  expect((await me.run(...submit)).code).toBe(0);
  const second = await server.addAgent(owner, { name: 'second' });
  expect(await me.run(...submit)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--agent: second'),
  });
  await me.run([...submit[0], '--agent', 'second'], submit[1]);
  expect(await second.ok('GET', '/agents')).toMatchObject([{ run_count: 1 }]);
});

it('runs the demo with no server, and again on the server that then starts', async () => {
  const site = await siteForTest({ embedded: true });
  const me = user(undefined, { ...site.env, PORT: undefined });
  const alone = await me.run(['demo']);
  expect(alone.code).toBe(0);
  expect(alone.stdout).toMatch(/demo-careful.*\nPASS .*demo-gullible.*\nFAIL CRITICAL .*ironhide serve/s);
  expect((await me.run(['verdicts'])).stderr).toContain('ironhide serve');

  await site.start();
  const { body } = await me.json(['demo']);
  expect(body.runs.map(({ verdict }) => verdict.status)).toEqual(['PASS', 'FAIL']);
  expect((await me.json(['verdicts'])).body.verdicts).toHaveLength(4);
  expect(statSync(join(site.dir, 'credentials.json')).mode & 0o777).toBe(0o600);
});

it.each([
  [['nonsense'], 'unknown command'],
  [['verdicts', '--limit', '0'], 'whole number'],
  [['repro'], 'Name one run'],
  [['submit', 'absent.json'], "Can't read absent.json"],
  [['usage'], 'must look like', { IRONHIDE_URL: 'ironhide.example' }],
])('exits 2 with no stack trace for %j', async (args, cause, env) => {
  const { code, stderr, body } = await user(undefined, env).json(args);
  expect([code, stderr, body.error.message]).toEqual([
    2,
    expect.stringContaining(cause),
    expect.stringContaining(cause),
  ]);
  expect(stderr).not.toMatch(/^\s+at /m);
});
