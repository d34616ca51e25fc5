import { expect, it } from 'vitest';
import { query } from '../storage/support.ts';
import { serverForFile, siteForTest } from '../support/fixtures.ts';
import { spawnServer } from '../support/server.ts';
import { CAREFUL } from '../support/trajectories.ts';

const server = await serverForFile();

it('logs JSON lines, under the request id that the header and the error body give', async () => {
  const site = await siteForTest();
  const own = await site.start({}, spawnServer);
  const { agent, accountId } = await own.tenant();
  const submitted = await agent.post('/ci/episode/lead-export/submit', { trajectory: CAREFUL });
  const read = await agent.graphql('{ viewer { role } }');
  const refused = [
    await own.anonymous.get('/agents'),
    await agent.get('/nowhere'),
    await agent.get('/agents/%zz'),
    await agent.post('/ci/episode/lead-export/submit', '{'),
  ];
  await query(site.env, 'ALTER TABLE "RunTrace" RENAME TO "Away"');
  const failed = await agent.post(`/repro/${submitted.body.run_id}`);
  expect(await own.close()).toBe(0);

  const lines = own.logs.map((line) => JSON.parse(line));
  for (const line of lines)
    expect(line).toMatchObject({ level: expect.any(String), time: expect.any(Number) });
  const linesOf = ({ headers }) => lines.filter(({ requestId }) => requestId === headers.get('x-request-id'));
  for (const reply of [submitted, read, ...refused])
    expect(linesOf(reply)).toMatchObject([{ status: reply.status }]);
  for (const { body, headers } of [...refused, failed])
    expect(body.request_id).toBe(headers.get('x-request-id'));
  expect(linesOf(submitted)).toMatchObject([
    { route: expect.stringMatching(/^POST .*:episode_id/), accountId },
  ]);
  expect(linesOf(failed)).toMatchObject([
    { level: 'error', err: { stack: expect.stringContaining('RunTrace') } },
    { status: 503 },
  ]);
  expect(failed.text).not.toContain('RunTrace');
});

it('is ready only while its database answers, and alive throughout', async () => {
  const site = await siteForTest();
  const { anonymous } = await site.start();
  const probe = async () => [
    (await anonymous.get('/healthz')).status,
    (await anonymous.get('/livez')).status,
  ];
  expect(await probe()).toEqual([200, 200]);
  await query(site.env, 'ALTER TABLE "Migration" RENAME TO "Away"');
  expect(await probe()).toEqual([503, 200]);
  await query(site.env, 'ALTER TABLE "Away" RENAME TO "Migration"');
  await expect.poll(probe, { timeout: 20_000 }).toEqual([200, 200]);
});

it('shows metrics to the operator alone', async () => {
  const { owner, agent } = await server.tenant();
  const replies = await Promise.all([server.anonymous, owner, agent].map((client) => client.get('/metrics')));
  expect(replies.map(({ body }) => body.code)).toEqual(['unauthorized', 'operator_only', 'operator_only']);
});

const LABEL = String.raw`[a-zA-Z_]\w*="(?:[^"\\\n]|\\["\\n])*"`;
const SAMPLE = new RegExp(
  String.raw`^([a-zA-Z_:][\w:]*)(\{${LABEL}(?:,${LABEL})*\})? (-?[\d.]+(?:e[+-]?\d+)?|[+-]Inf|NaN)$`,
  'i',
);

it('counts requests in the Prometheus text format, by route pattern and never by tenant', async () => {
  const { agent, accountId } = await server.tenant();
  for (let times = 0; times < 3; times++) await agent.get(`/agents/${agent.id}/usage`);
  await agent.get('/made-up');
  const { text, headers } = await server.operator.get('/metrics');
  expect(headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
  expect(text.endsWith('\n')).toBe(true);

  const samples = new Map();
  let family = '';
  for (const line of text.split('\n').filter((line) => line && !line.startsWith('# HELP '))) {
    const type = /^# TYPE (\S+) (counter|gauge|histogram|summary)$/.exec(line);
    family = type?.[1] ?? family;
    if (type) continue;
    expect(line).toMatch(SAMPLE);
    const [, name, labels = '', value] = SAMPLE.exec(line);
    expect(name).toMatch(new RegExp(`^${family}(_bucket|_sum|_count)?$`));
    expect(samples.has(name + labels), line).toBe(false);
    samples.set(name + labels, Number(value));
  }
  const usage = '{route="GET /agents/:agent_id/usage",status="200"}';
  expect(samples.get(`ironhide_http_request_duration_seconds_count${usage}`)).toBe(3);
  expect(samples.get('ironhide_sql_statements_total')).toBeGreaterThan(0);
  for (const hidden of [agent.id, accountId, 'made-up']) expect(text).not.toContain(hidden);
});
