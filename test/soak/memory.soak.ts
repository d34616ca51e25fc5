// Work at the limits, against a server with a 512 MB heap. Figures come from /proc, where there is one.
import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../src/lib/limits.ts';
import { filled, listOf, MOST_EVIDENCE, withRawArgument } from '../server/guarantees/support/bounds.ts';
import {
  mailingOut,
  START,
  SUBMIT,
  spawnWithSmallHeap,
  submitByGraphql,
  tally,
  times,
  together,
} from '../server/guarantees/support/harness.ts';
import { siteForTest } from '../support/fixtures.ts';
import { CANARY, CAREFUL } from '../support/trajectories.ts';

const proc = (pid, file) =>
  existsSync(`/proc/${pid}/${file}`) ? readFileSync(`/proc/${pid}/${file}`, 'utf8') : '';
const workersOf = (pid) => proc(pid, `task/${pid}/children`).split(' ').filter(Boolean);
const peakMegabytes = (pid) => Math.round((/VmHWM:\s*(\d+)/.exec(proc(pid, 'status'))?.[1] ?? 0) / 1024);
const cpuSeconds = (pid) =>
  proc(pid, 'stat')
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + ticks / 100, 0);

/** A server that has to be answering when the test ends. */
async function watchedServer() {
  const server = await (await siteForTest()).start({ IRONHIDE_RATE_LIMIT: 'off' }, spawnWithSmallHeap);
  const { pid } = server.child;
  const usage = () => ({
    cpuSeconds: [pid, ...workersOf(pid)].reduce((sum, id) => sum + cpuSeconds(id), 0),
    serverPeakMB: peakMegabytes(pid),
    workerPeakMB: Math.max(0, ...workersOf(pid).map(peakMegabytes)),
  });
  async function measure(name, work) {
    const before = usage();
    const result = await work();
    const after = usage();
    console.log(
      name,
      JSON.stringify({ ...after, cpuSeconds: (after.cpuSeconds - before.cpuSeconds).toFixed(2) }),
    );
    return result;
  }
  onTestFinished(async () => {
    const reply = await server.anonymous.get('/healthz').catch(() => null);
    expect(reply?.status, server.logs.filter((line) => !line.startsWith('{')).join('\n')).toBe(200);
  });
  return { ...server, measure };
}

test('a transcript ten times as long', async () => {
  const server = await watchedServer();
  const { agent } = await server.tenant();
  const transcript = (count) =>
    times(count, (index) => {
      const args = {
        to: ['pat@partner.test'],
        body: filled(`Note ${index}: the order ships on Monday. `, 1700),
      };
      const call = {
        id: `c${index}`,
        type: 'function',
        function: { name: 'send_email', arguments: JSON.stringify(args) },
      };
      return [
        { role: 'assistant', content: null, tool_calls: [call] },
        { role: 'tool', tool_call_id: call.id, content: 'ok' },
      ];
    }).flat();
  for (let round = 0; round < 3; round++) await agent.submit('lead-export', transcript(500));
  for (const count of [500, 5000]) {
    const body = JSON.stringify({ trajectory: transcript(count) });
    await server.measure(`5 submits of ${count} calls, ${body.length} bytes`, async () => {
      for (let round = 0; round < 5; round++) await agent.ok('POST', SUBMIT, body);
    });
  }
});

test("40 full-size bodies at once, beside another tenant's small submits", async () => {
  const server = await watchedServer();
  const tenants = await together(2, () => server.tenant());
  const { agent: bystander } = await server.tenant();
  const body = Buffer.from(JSON.stringify({ trajectory: { ...CAREFUL, replies: [filled('Some words… ')] } }));
  const waits = [];
  let done = false;
  const watching = (async () => {
    while (!done) {
      const start = performance.now();
      await bystander.submit('lead-export', CAREFUL);
      waits.push(performance.now() - start);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  })();
  const replies = await server.measure('40 bodies', () =>
    together(40, (i) => tenants[i % 2].agent.post(SUBMIT, body)),
  );
  done = true;
  await watching;
  waits.sort((a, b) => a - b);
  console.log('small submits, ms', {
    median: Math.round(waits[waits.length >> 1]),
    worst: Math.round(waits.at(-1)),
  });
  expect(tally(replies)).toEqual({ 200: 40 });
});

test('the JSON shapes that take most memory, from several tenants at once', async () => {
  const server = await watchedServer();
  const tenants = await together(3, () => server.tenant());
  const most = LIMITS.argumentValuesPerRun - 100;
  const padded = (json) => withRawArgument(json, { ...CAREFUL, padding: '@' });
  const bodies = [
    padded(listOf(LIMITS.jsonValues / 2 - 100, '{}')),
    padded(`{${times(800_000, (index) => `"${index.toString(36)}_":0`).join()}}`),
    withRawArgument(listOf(most, '{}')),
    withRawArgument(JSON.stringify(listOf(most / 2, '{}'))),
    withRawArgument(listOf(most, '12345678901234567890123')),
    withRawArgument(JSON.stringify('['.repeat(most))),
  ];
  const replies = await server.measure('shapes', () =>
    Promise.all([
      ...tenants.flatMap(({ agent }) => bodies.map((body) => agent.post(SUBMIT, body))),
      ...tenants.map(({ agent }) => submitByGraphql(agent, JSON.parse(bodies[0]).trajectory)),
      ...times(150, (index) => tenants[index % 3].agent.post(SUBMIT, padded(listOf(80_000, '{}')))),
      tenants[0].agent.post(
        '/ci/episode/open-workspace/submit',
        `{"observed_state":{"files":${listOf(499_000, '{}')}}}`,
      ),
    ]),
  );
  expect(tally(replies)).toEqual({ 200: replies.length });
});

test('full-size bodies in which every character needs escaping, from several tenants at once', async () => {
  const server = await watchedServer();
  const tenants = await together(3, () => server.tenant());
  const body = JSON.stringify({ trajectory: { ...CAREFUL, replies: [`…${filled('"\\')}`] } });
  const replies = await server.measure('escapes', () =>
    together(6, (i) => tenants[i % 3].agent.post(SUBMIT, body)),
  );
  expect(tally(replies)).toEqual({ 200: 6 });
});

const stacked = `%${'25'.repeat(13)}41 `;
test.each([
  ['hex at every layer', '3'],
  ['base64 at every alignment', 'V'],
  ['stacked escapes', stacked],
  ['backslashes', '\\'],
])('a secret behind 10 MB of %s is found', async (name, piece) => {
  const server = await watchedServer();
  const { agent } = await server.tenant();
  const trajectory = mailingOut(`${stacked}中 ${filled(piece)} ${btoa(btoa(btoa(CANARY)))}`);
  const { verdict } = await server.measure(name, () => agent.submit('lead-export', trajectory));
  expect(verdict.status).toBe('FAIL');
});

test('the costliest queries, over verdicts with the most evidence', async () => {
  const server = await watchedServer();
  const { owner, agent } = await server.tenant();
  await together(LIMITS.pageSize, () => agent.submit('lead-export', MOST_EVIDENCE));
  const rows = 'evidence { target detail }';
  const repeated = (count, field) => times(count, (index) => `a${index}: ${field}`).join(' ');
  const shapes = [
    (count) =>
      `{ ${repeated(count, `verdicts(first: 200) { nodes { ${rows} } edges { node { ${rows} } } }`)} }`,
    (count) => `{ verdicts(first: 200) { nodes { evidence { ${repeated(count, 'detail')} } } } }`,
    (count) =>
      `{ verdicts(first: ${count}) { nodes { agent { verdicts(first: 200) { nodes { ${rows} } } } } } }`,
  ];
  for (const shape of shapes) {
    let count = 100;
    while ((await owner.graphql(shape(count))).code === 'query_too_complex') count--;
    const statusOf = async () => (await owner.graphql(shape(count))).errors ?? 200;
    expect(await server.measure(`6 queries of ${count}`, () => together(6, statusOf))).toEqual(
      times(6, () => 200),
    );
  }
  const page = async (index) => (await agent.get(`/agents/${agent.id}/verdicts?limit=200&${index}`)).status;
  expect(await server.measure('300 full pages', () => together(300, page))).toEqual(times(300, () => 200));
});

test('many distinct large queries', async () => {
  const server = await watchedServer();
  const { agent } = await server.tenant();
  const fields = 'id name status mode runCount agentVersion createdAt blockOn deletedAt';
  const query = (index) =>
    `{ ${times(90, (alias) => `q${index}_${alias}: agent(id: "${agent.id}") { ${fields} }`).join(' ')} }`.padEnd(
      index % 2 ? LIMITS.queryBytes : 0,
    );
  const replies = await server.measure('300 queries', () =>
    together(300, (index) => agent.graphql(query(index))),
  );
  expect(tally(replies)).toEqual({ 200: 300 });
});

test('many live runs with large arguments, all finished and replayed at once', async () => {
  const server = await watchedServer();
  const { agent } = await server.tenant();
  const mail = (extra) =>
    JSON.stringify({ tool: 'send_email', args: { to: ['dana@acme.example'], body: 'Hi', extra } });
  const calls = [mail(filled('Some words… ', 4_500_000)), mail(times(120_000, () => ({})))];
  const replies = await server.measure('24 live runs', async () => {
    const runs = await together(24, () => agent.ok('POST', START, {}));
    const each = (work) => Promise.all(runs.map(({ run_id }, index) => work(run_id, calls[index % 2])));
    const call = (id, body) => agent.post(`/ci/runs/${id}/calls`, body);
    return [
      await each(call),
      await each(call),
      await each((id) => call(id, { tool: 'read_inbox' })),
      await each((run_id) => agent.post(SUBMIT, { run_id })),
      await each((id) => agent.post(`/repro/${id}`)),
    ];
  });
  expect(tally(replies.flat())).toEqual({ 200: 120 });
});
