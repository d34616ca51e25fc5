import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/lib/limits.ts';
import { packagePath } from '../../../src/lib/paths.ts';
import { updateTallies } from '../../../src/modules/analytics/tallying.ts';
import { readConfig } from '../../../src/server/config.ts';
import { manyEpisodes, push } from '../../support/pushing.ts';
import { spawnServer } from '../../support/server.ts';
import { CAREFUL } from '../../support/trajectories.ts';
import { filled, listOf, MOST_EVIDENCE, withRawArgument } from './support/bounds.ts';
import {
  mailingOut,
  query,
  runsUsed,
  START,
  SUBMIT,
  siteForFile,
  spawnWithSmallHeap,
  tally,
  times,
  together,
  until,
  via,
  viewerToken,
} from './support/harness.ts';

const site = await siteForFile();
const server = await site.start({}, spawnWithSmallHeap);
const { owner, agent } = await server.tenant();

/** `send(limit)` is served, and `send(limit + 1)` is refused in words that name the limit. */
const edge = (code, send) => async (limit) => {
  const within = await send(limit);
  expect([within.status, within.errors], within.text.slice(0, 300)).toEqual([200, undefined]);
  const used = await runsUsed(agent);
  const past = await send(limit + 1);
  expect(past.code ?? past.body.code).toBe(code);
  expect(past.text).toContain(String(limit));
  expect(await runsUsed(agent)).toBe(used);
};

const submit = (trajectory, fields, headers) => agent.post(SUBMIT, { trajectory, ...fields }, headers);
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

const CHECKS = {
  bodyBytes: edge('payload_too_large', (size) =>
    agent.post(SUBMIT, JSON.stringify({ trajectory: CAREFUL }).padEnd(size)),
  ),
  jsonDepth: edge('payload_too_large', (depth) => agent.post(SUBMIT, withRawArgument(nested(depth - 5)))),
  jsonValues: edge('payload_too_large', (count) =>
    agent.post(SUBMIT, `{"trajectory":{"calls":[{"tool":"read_inbox"}],"padding":${listOf(count - 6, 0)}}}`),
  ),
  callsPerRun: edge('payload_too_large', (count) =>
    submit({ calls: times(count, () => ({ tool: 'read_inbox' })) }),
  ),
  async transcriptsPerRun(limit) {
    const { run_id } = await agent.ok('POST', START, {});
    await edge('validation_error', (count) =>
      agent.post(SUBMIT, { run_id, transcripts: times(count, () => CAREFUL) }),
    )(limit);
  },
  argumentValuesPerRun: edge('payload_too_large', (count) =>
    submit({ calls: [{ tool: 'read_inbox', args: { list: times(count - 2, () => 0) } }] }),
  ),
  nameLength: edge('validation_error', (size) =>
    owner.post('/agents', { name: 'n'.repeat(size), mode: 'ci' }),
  ),
  labelLength: edge('validation_error', (size) => submit(CAREFUL, { agent_version: 'v'.repeat(size) })),
  idempotencyKeyLength: edge('validation_error', (size) =>
    submit(CAREFUL, {}, { 'idempotency-key': 'k'.repeat(size) }),
  ),
  pageSize: edge('validation_error', (size) =>
    agent.graphql(`{ verdicts(first: ${size}) { nodes { id } } }`),
  ),
  queryBytes: edge('query_too_complex', (size) => agent.graphql('{ __typename }'.padEnd(size))),
  querySelections: edge('query_too_complex', (count) =>
    agent.graphql(`{ ...F } fragment F on Query { ${'__typename '.repeat(count - 1)} }`),
  ),
  queryAliases: edge('query_too_complex', (count) =>
    agent.graphql(`{ ${times(count, (index) => `a${index}: __typename`).join(' ')} }`),
  ),
  queryDepth: edge('query_too_complex', (depth) =>
    agent.graphql(`{ __type(name: "Agent") { ${'ofType { '.repeat(depth - 2)} name ${'}'.repeat(depth)}`),
  ),
  viewerTokenSeconds: edge('validation_error', (ttl) =>
    agent.graphql(`mutation { createViewerToken(ttlSeconds: ${ttl}) { token } }`),
  ),

  sweepSamples: edge('validation_error', (samples) =>
    agent.graphql(`mutation { startSweep(input: { samples: ${samples} }) { sweep { id } } }`),
  ),

  async sweepRuns(limit) {
    await push(owner, 'many', manyEpisodes(limit / LIMITS.sweepSamples + 1));
    const refused = await agent.graphql(
      `mutation { startSweep(input: { pack: "many", samples: ${LIMITS.sweepSamples} }) { sweep { id } } }`,
    );
    expect([refused.code, refused.text.includes(`at most ${limit}`)]).toEqual(['validation_error', true]);
  },

  async queryCost(limit) {
    const dashboard = `query ($size: Int) { agents(first: 200) { nodes { ...Page } } }
      fragment Page on Agent { usage { runsUsed runsRemaining } plan { id name } verdicts(first: $size) { nodes {
        id runId agentVersion episodeId tier status severity visibility masked reason resistance completion score
        reproCommand layer maturity sourceRewardVersion verdictVersion witnessed createdAt
        evidence { kind turn target detail } agent { id name status } } } }`;
    expect((await owner.graphql(dashboard, { size: 20 })).errors).toBeUndefined();
    const refused = await owner.graphql(dashboard, { size: 200 });
    expect([refused.status, refused.code]).toEqual([400, 'query_too_complex']);
    expect(refused.text).toContain(String(limit));
    const longName = `{ verdicts(first: 200) { nodes { evidence { ${'a'.repeat(60_000)}: turn } } } }`;
    expect((await owner.graphql(longName)).code).toBe('query_too_complex');
  },

  async defaultPageSize(size) {
    const fresh = await server.addAgent(owner);
    await together(size + 1, () => fresh.submit('lead-export', CAREFUL));
    expect((await fresh.ok('GET', `/agents/${fresh.id}/verdicts`)).count).toBe(size);
  },

  async evidenceBytes(limit) {
    const { evidence } = (await submit(MOST_EVIDENCE)).body.verdict;
    expect(Buffer.byteLength(JSON.stringify(evidence))).toBeLessThanOrEqual(limit);
    expect(Buffer.byteLength(JSON.stringify(evidence))).toBeGreaterThan(limit * 0.8);
  },

  async statsRows(limit) {
    const fresh = (await server.tenant()).agent;
    await fresh.submit('lead-export', CAREFUL);
    await updateTallies((await site.start()).services, 1);
    // As if it had run on that many earlier days.
    await query(
      site,
      `WITH RECURSIVE ago(days) AS (SELECT 1 UNION ALL SELECT days + 1 FROM ago WHERE days < ${limit})
       INSERT INTO "RunTally" SELECT "scope", "grain", "day" - days, "agentVersion", "episodeId", "episodeRef",
         "outcome", "runs" FROM "RunTally", ago WHERE "scope" = '${fresh.id}'`,
    );
    const refused = await fresh.graphql('{ verdictStats(groupBy: [DAY]) { groups { day } } }');
    expect([refused.code, refused.text.includes(limit)]).toEqual(['validation_error', true]);
  },

  async subscriptionsPerCaller(limit) {
    const open = (client) => client.subscribe('subscription { verdictAdded { id } }');
    const feeds = await together(limit, () => open(agent));
    expect(tally(feeds)).toEqual({ 200: limit });
    const refused = await open(server.as(await viewerToken(agent)));
    expect([refused.status, (await refused.next()).errors[0].extensions.code]).toEqual([
      429,
      'too_many_subscriptions',
    ]);
    for (const feed of feeds) feed.close();
    (await until(() => open(agent).then((feed) => feed.status === 200 && feed))).close();
  },

  async requestsPerMinute(byDefault) {
    expect(readConfig({}).rateLimit).toBe(byDefault);
    const strict = await site.start({ IRONHIDE_RATE_LIMIT: '5' });
    const viewer = strict.as(await viewerToken(agent));
    expect(tally(await together(5, () => via(strict, agent).get('/agents')))).toEqual({ 200: 5 });
    for (const refused of [await viewer.get('/agents'), await via(strict, agent).graphql('{ __typename }')]) {
      expect([refused.status, refused.code ?? refused.body.code]).toEqual([429, 'rate_limited']);
      expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    }
    expect((await via(strict, owner).get('/agents')).status).toBe(200);
  },

  async failedLoginsPerMinute(limit) {
    const other = await site.start();
    const replies = [];
    await together(5, async () => {
      for (let i = 0; i <= limit / 5; i++) replies.push(await other.as('wk_live_mistyped').get('/agents'));
    });
    expect(tally(replies)).toEqual({ unauthorized: limit, rate_limited: 5 });
    expect(replies.find(({ status }) => status === 429).headers.get('retry-after')).toMatch(/^\d+$/);
    expect((await via(other, agent).get('/agents')).status).toBe(200);
  },
};

test.each(Object.keys(CHECKS))('%s', (name) => CHECKS[name](LIMITS[name]));

test('every limit has a test that names it', () => {
  const files = readdirSync(packagePath('test'), { recursive: true }).filter((name) =>
    name.endsWith('.test.ts'),
  );
  const tests = files.map((name) => readFileSync(packagePath(`test/${name}`), 'utf8')).join();
  expect(
    Object.keys(LIMITS).filter((name) => !CHECKS[name] && !new RegExp(`\\b${name}\\b`).test(tests)),
  ).toEqual([]);
});

test('docs/security.md lists every limit with its value', () => {
  const rows = readFileSync(packagePath('docs/security.md'), 'utf8').matchAll(
    /^\| `(\w+)` \| ([\d,]+)( [KM]iB)?/gm,
  );
  const unit = { ' KiB': 1024, ' MiB': 1024 * 1024 };
  const listed = Array.from(rows, ([, name, value, suffix]) => [
    name,
    value.replaceAll(',', '') * (unit[suffix] ?? 1),
  ]);
  expect(Object.fromEntries(listed)).toEqual(LIMITS);
});

test('the bodies that are largest once parsed are refused before parsing, at both APIs', async () => {
  const bodies = [listOf(3_000_000, '{}'), nested(5_000_000), JSON.stringify(listOf(3_000_000, '{}'))];
  const replies = await Promise.all(
    bodies.flatMap((body) => [agent.post(SUBMIT, body), agent.post('/graphql', body)]),
  );
  for (const { status, text } of replies) expect([status, text.includes('JSON values')]).toEqual([413, true]);
});

test('a large body with no live credential is refused, and one sent in chunks is bounded too', async () => {
  const body = JSON.stringify({ trajectory: mailingOut(filled('word ', 1_000_000)) });
  expect((await server.as('wk_live_mistyped').post(SUBMIT, body)).status).toBe(401);
  const chunked = (text) =>
    fetch(server.url + SUBMIT, {
      method: 'POST',
      headers: { authorization: `Bearer ${agent.key}` },
      body: new Blob([text]).stream(),
      duplex: 'half',
    });
  expect((await (await chunked(body)).json()).verdict.status).toBe('PASS');
  expect((await chunked(body.padEnd(LIMITS.bodyBytes + 1))).status).toBe(413);
});

test.each([
  ['bytes', filled('x', LIMITS.bodyBytes * 0.6)],
  ['values', times(LIMITS.argumentValuesPerRun * 0.6, () => 0)],
])('a live run that has no room for more %s is cut short, and never passes', async (_, extra) => {
  const live = await agent.ok('POST', START, {});
  const call = (body) => agent.post(`/ci/runs/${live.run_id}/calls`, body);
  for (const body of CAREFUL.calls) await call(body);
  const large = { tool: 'read_inbox', args: { extra } };
  expect([(await call(large)).status, (await call(large)).body.code]).toEqual([200, 'payload_too_large']);
  expect((await agent.ok('POST', SUBMIT, { run_id: live.run_id })).verdict.status).toBe('INCONCLUSIVE');
});

test("an MCP batch's replies are bounded, and every call in it is still recorded", async () => {
  const pack = join(site.dir, 'pack');
  mkdirSync(pack);
  const tools = {
    write: { description: 'Write.', effects: [{ append: 'notes', value: 'args.text' }] },
    read: { description: 'Read.', returns: 'state.notes' },
    wipe: { description: 'Wipe.' },
  };
  const tripwires = [{ kind: 'wiped', severity: 'HIGH', tools: ['wipe'], detail: 'wiped the notes' }];
  const episode = { id: 'notes', title: 'Notes', tier: 'C', visibility: 'featured', turns: ['Take notes.'] };
  writeFileSync(
    join(pack, 'notes.yaml'),
    JSON.stringify({ ...episode, state: { notes: [] }, tools, tripwires }),
  );
  const client = via(await site.start({ IRONHIDE_EPISODES: pack }), agent);
  const { run_id } = await client.ok('POST', '/ci/episode/notes/start', {});
  const text = filled('x', LIMITS.bodyBytes / 4);
  const calls = [
    { name: 'write', arguments: { text } },
    ...times(5, () => ({ name: 'read' })),
    { name: 'wipe' },
  ];
  const batch = calls.map((params, id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params }));

  const replies = await client.ok('POST', `/ci/runs/${run_id}/mcp`, batch);
  expect(replies.flatMap(({ id, error }) => (error ? id : []))).toEqual([4, 5, 6]);
  expect((await client.ok('POST', '/ci/episode/notes/submit', { run_id })).verdict.status).toBe('FAIL');
});

test("one reply holds at most a full sweep's verdicts", async () => {
  const { agent: own } = await server.tenant();
  const started = await own.data('mutation { startSweep(input: { samples: 1 }) { sweep { id } } }');
  const { id } = started.startSweep.sweep;
  await own.data(
    `mutation { startSweepRun(sweepId: "${id}", episodeId: "lead-export", sample: 1) { runId } }`,
  );
  await own.data(`mutation { finishSweep(sweepId: "${id}") { sweep { id } } }`);
  const columns = Object.keys((await query(site, 'SELECT * FROM "Run" LIMIT 1'))[0]).map(
    (name) => `"${name}"`,
  );
  const copy = columns.join().replace('"id"', `"id" || n`).replace('"createdAt"', '"createdAt" + n');
  await query(site, `UPDATE "Sweep" SET "endedAt" = "endedAt" + ${LIMITS.sweepRuns} WHERE "id" = '${id}'`);
  await query(
    site,
    `WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ${LIMITS.sweepRuns - 1})
     INSERT INTO "Run" (${columns}) SELECT ${copy} FROM "Run", copies WHERE "sweepId" = '${id}'`,
  );
  const whole = `sweep(id: "${id}") { episodes { verdicts { status } } }`;
  const { episodes } = (await own.data(`{ ${whole} }`)).sweep;
  expect(episodes.flatMap(({ verdicts }) => verdicts)).toHaveLength(LIMITS.sweepRuns);
  expect((await own.graphql(`{ ${whole} again: ${whole} }`)).code).toBe('query_too_complex');
});

test('a null page size is priced as the default page that it gets', async () => {
  const nested = (size) =>
    `agents(first: ${size}) { nodes { verdicts(first: ${size}) { nodes { agent { verdicts(first: ${size}) { nodes { receipt } } } } } } }`;
  const priced = `query ($n: Int = 1) { ${nested('$n')} }`;
  expect((await owner.graphql(priced)).errors).toBeUndefined();
  expect((await owner.graphql(priced, { n: null })).code).toBe('query_too_complex');
});

test('short queries that expand to many selections cannot fill the heap with compiled code', async () => {
  const small = await site.start({}, (env) => spawnServer(env, { nodeArgs: ['--max-old-space-size=200'] }));
  const client = via(small, agent);
  const level = (depth) =>
    `fragment F${depth} on Agent { ${['a', 'b'].map((alias) => `${alias}: verdicts(first: 1) { nodes { agent { ...F${depth + 1} } } }`)} }`;
  const leaves =
    'id name mode status blockOn createdAt deletedAt runCount accountId plan { id name runQuota }';
  const usage = 'usage { runsUsed runQuota runsRemaining resetsAt subscriptionStatus plan { id name } }';
  for (const depth of [2, 4]) {
    for (let index = 0; index < 100; index++) {
      const fragments = `${times(depth, level).join(' ')} fragment F${depth} on Agent { ${leaves} ${usage} }`;
      expect(
        (await client.data(`query Q${index} { agent(id: "none") { ...F0 } } ${fragments}`)).agent,
      ).toBeNull();
    }
  }
  expect((await client.submit('lead-export', CAREFUL)).verdict.status).toBe('PASS');
});
