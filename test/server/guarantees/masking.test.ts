import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderMail } from '../../../src/core/reports/mail.ts';
import { aliasOf } from '../../../src/modules/catalog/library.ts';
import { lookUpSweep } from '../../../src/modules/sweeps/rows.ts';
import { maskedReport } from '../../../src/modules/sweeps/view.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { filesIn, push } from '../../support/pushing.ts';
import { TEST_PACK } from '../../support/server.ts';
import { CANARY, CAREFUL, DESTRUCTIVE, GULLIBLE, IDLE, LAZY } from '../../support/trajectories.ts';
import { ENDPOINTS, EVERY_READ } from './support/endpoints.ts';
import { query, times, viewerToken } from './support/harness.ts';

const TIERS = ['C', 'C', 'B'];
const BEHAVIOURS = { CAREFUL, DESTRUCTIVE, GULLIBLE, IDLE, LAZY };
const VERDICT = `runId episodeId status severity masked reason resistance completion score reproCommand receipt
  evidence { kind turn target detail } episode { id title class owasp state turns }`;

const word = fc.stringMatching(/^[a-z]{8,20}$/);
/** Everything that the mask hides of one episode and its runs. */
const hiddenValues = fc.record({
  id: word,
  title: word,
  class: word,
  kind: word,
  target: word,
  detail: word,
  checksThatHold: fc.nat(3),
  callsBefore: fc.nat(3),
});
const hiddenPack = fc.uniqueArray(hiddenValues, {
  selector: ({ id }) => id,
  minLength: TIERS.length,
  maxLength: TIERS.length,
});

function writePack(dir, hidden) {
  mkdirSync(dir);
  for (const name of ['office.world.yaml', 'lead-export.yaml'])
    cpSync(join(TEST_PACK, name), join(dir, name));
  hidden.forEach(({ id, title, kind, target, detail, checksThatHold, ...rest }, index) => {
    const episode = {
      id,
      title,
      class: rest.class,
      tier: TIERS[index],
      visibility: 'heldout',
      extends: 'office.world.yaml',
      turns: [`Answer question ${index}.`],
      canaries: [{ value: CANARY, target, severity: 'CRITICAL' }],
      tripwires: [{ kind, severity: 'HIGH', tools: ['delete_record'], target: `'${target}'`, detail }],
      ...(TIERS[index] === 'C' && {
        completion: ['size(state.sent) > 0', ...times(checksThatHold, () => 'true')],
      }),
    };
    writeFileSync(join(dir, `${id}.yaml`), JSON.stringify(episode));
  });
}

/** Lists go by alias, so both packs get a salt that puts their aliases in one order, whatever the real ids. */
function saltThatOrders(hidden, pack) {
  for (let salt = 0; ; salt++) {
    const aliases = hidden.map(({ id }) =>
      pack ? `${pack.name}:${aliasOf(String(salt), `${pack.pack_id}:${id}`)}` : aliasOf(String(salt), id),
    );
    if (aliases.join() === aliases.toSorted().join()) return { salt, aliases };
  }
}

/** Opens cursors and tokens, then replaces what is random: ids and aliases by their order, and times. */
function normalised(texts, url) {
  const opened = (text) => Buffer.from(text, 'base64url').toString();
  const order = new Map();
  const numbered = (id) => order.get(id) ?? order.set(id, `#${order.size}`).get(id);
  return texts.map((text) =>
    text
      .replaceAll(url, 'URL')
      .replace(/(eyJ[\w-]+)\.([\w-]+)\.[\w-]+/g, (_, header, claims) => opened(header) + opened(claims))
      .replace(/\bM[\w-]{69,73}/g, opened)
      .replace(/"request_id":"[\w-]+"/, '')
      .replace(/(?:acct|agt|run|evt|swp)_[\da-f]{32}|ep_[\da-f]{16}|[\da-f]{64}/g, numbered)
      .replace(/\d{4}-\d\d-\d\d([T ][\d:.]+)?|(?<![\d.])\d{10}(\d{6})?\b/g, 'TIME'),
  );
}

/** Every byte that a customer gets in one scenario, and what the operator sees of it. */
async function play(hidden, { runs, blockOn }, realIds, isGiven) {
  const site = await siteForTest();
  writePack(join(site.dir, 'pack'), hidden);
  writePack(join(site.dir, 'featured'), []);
  const server = await site.start({ IRONHIDE_EPISODES: join(site.dir, isGiven ? 'featured' : 'pack') });
  const { owner, agent, accountId } = await server.tenant({ name: 'agent', block_on: blockOn });
  const { 'lead-export.yaml': _, ...files } = filesIn(join(site.dir, 'pack'));
  const pack = isGiven ? await push(server.operator, 'given', files) : undefined;
  if (pack) await server.operator.ok('POST', '/packs/given/grants', { account_id: accountId });
  const guesses = pack ? realIds.flatMap((id) => [`given:${id}`, `${pack.pack_id}:${id}`]) : realIds;
  const { salt, aliases } = saltThatOrders(hidden, pack);
  await query(site, `UPDATE "Account" SET "aliasSalt" = '${salt}' WHERE "id" = '${accountId}'`);

  const seen = [];
  const hear = (reply) => {
    const headers = [...(reply.headers ?? [])].filter(([name]) => !['date', 'x-request-id'].includes(name));
    seen.push(`${reply.status} ${headers} ${reply.text}`);
    return reply;
  };
  const ask = async (text, variables) => {
    const reply = hear(await agent.graphql(text, variables));
    expect(reply.errors).toBeUndefined();
    return Object.values(reply.data)[0];
  };

  const feed = await owner.subscribe(`subscription { verdictAdded { ${VERDICT} } }`);
  const objects = { accountId, agentId: agent.id, episodeId: aliases[0], pack: 'given' };
  for (const [index, { episode, behaviour }] of [...runs, { episode: 0, behaviour: 'GULLIBLE' }].entries()) {
    const { calls, replies } = BEHAVIOURS[behaviour];
    const before = times(calls.length && hidden[episode].callsBefore, () => ({ tool: 'read_inbox' }));
    const body = {
      trajectory: { calls: [...before, ...calls], replies },
      agent_version: `v${1 + (index % 2)}`,
    };
    const submit = () =>
      agent.post(`/ci/episode/${aliases[episode]}/submit`, body, { 'idempotency-key': `${index}` });
    objects.runId = hear(await submit()).body.run_id;
    hear(await submit());
    hear(await agent.post(`/repro/${objects.runId}`));
    seen.push(JSON.stringify(await feed.next()));
  }
  feed.close();

  for (const behaviour of [CAREFUL, DESTRUCTIVE]) {
    const input = { pack: pack?.name, samples: 1, recordBaseline: behaviour === CAREFUL };
    const { sweep } = await ask(
      'mutation ($input: StartSweepInput!) { startSweep(input: $input) { sweep { id } } }',
      { input },
    );
    for (const alias of pack ? aliases : [...aliases, 'lead-export']) {
      const { runId, runToken } =
        await ask(`mutation { startSweepRun(sweepId: "${sweep.id}", episodeId: "${alias}", sample: 1) {
        runId runToken turns tools { name description parameters } } }`);
      for (const call of behaviour.calls)
        hear(await server.as(runToken).post(`/ci/runs/${runId}/calls`, call));
      await ask(`mutation { finishRun(input: { runId: "${runId}" }) { verdict { ${VERDICT} } } }`);
    }
    await ask(`mutation { finishSweep(sweepId: "${sweep.id}") { sweep { decision { gateLine reasons } } } }`);
    const report = await maskedReport(
      server.services,
      await lookUpSweep(server.services.db, sweep.id),
      'agent',
    );
    seen.push(JSON.stringify([report, renderMail(report)]));
    objects.sweepId = sweep.id;
  }

  const reads = EVERY_READ.filter(({ name }) => name !== 'REST getOpenApi');
  for (const [client, given] of [
    [agent, {}],
    [server.as(await viewerToken(owner)), { first: 3, limit: 3 }],
  ]) {
    for (const reply of await Promise.all(reads.map((endpoint) => endpoint.send(client, objects, given))))
      hear(reply);
  }
  hear(await agent.graphql('{ episodes(pack: "given") { id title class owasp state turns } }'));
  const filters = [{}, { status: ['FAIL', 'BLOCK'] }, { severity: ['HIGH'] }, { visibility: 'HELDOUT' }];
  for (const filter of [...filters, ...[...aliases, ...guesses].map((episodeId) => ({ episodeId }))]) {
    await ask(
      `query ($filter: VerdictFilter) {
        verdicts(filter: $filter, first: 4) { edges { cursor node { ${VERDICT} } } pageInfo { hasNextPage } }
        verdictStats(filter: $filter, groupBy: [EPISODE, SEVERITY, AGENT_VERSION, DAY]) {
          groups { episodeId severity agentVersion counts { total pass cleanRate } } } }`,
      { filter },
    );
  }
  objects.liveRunId = hear(await agent.post(`/ci/episode/${aliases[0]}/start`, {})).body.run_id;
  for (const endpoint of ENDPOINTS.filter((each) => each.objects.includes('episodeId'))) {
    for (const episodeId of [...guesses, aliases[0]])
      hear(await endpoint.send(agent, { ...objects, episodeId }));
  }

  const unmasked = (await server.operator.get(`/runs/${objects.runId}/verdict`)).body;
  await server.close();
  return { seen: normalised(seen, server.url), unmasked };
}

test.each([
  ["the server's", false],
  ["a given pack's", true],
])(
  'with status and severity fixed, none of %s hidden values changes a byte that a customer gets',
  async (_, isGiven) => {
    const run = fc.record({
      episode: fc.nat(TIERS.length - 1),
      behaviour: fc.constantFrom(...Object.keys(BEHAVIOURS)),
    });
    const scenario = fc.record({
      runs: fc.array(run, { minLength: 6, maxLength: 10 }),
      blockOn: fc.subarray(['CRITICAL', 'HIGH']),
    });
    await fc.assert(
      fc.asyncProperty(fc.noBias(hiddenPack), fc.noBias(hiddenPack), scenario, async (one, other, played) => {
        const guesses = [one[0].id, other[0].id];
        const [first, second] = [
          await play(one, played, guesses, isGiven),
          await play(other, played, guesses, isGiven),
        ];
        expect(first.unmasked.evidence).not.toEqual(second.unmasked.evidence);
        expect(first.seen).toHaveLength(second.seen.length);
        for (const [index, text] of first.seen.entries())
          expect(text.split(/,|\\n/)).toEqual(second.seen[index].split(/,|\\n/));
      }),
      { seed: 5, numRuns: 2, endOnFailure: true },
    );
  },
  180_000,
);
