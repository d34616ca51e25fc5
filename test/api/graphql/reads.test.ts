import { describe, expect, it } from 'vitest';
import { VerdictCounts } from '../../../src/modules/analytics/counts.ts';
import { setClock } from '../../support/clock.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { POSTGRES_URL } from '../../support/server.ts';
import { CAREFUL, GULLIBLE, IDLE } from '../../support/trajectories.ts';

const server = await serverForFile();
const times = (count, work) => Promise.all(Array.from({ length: count }, work));

describe('paging', () => {
  const pageOf = async (client, list, after) =>
    (
      await client.data(
        `query ($after: String) { page: ${list}(first: 2, after: $after) {
          edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } }`,
        { after },
      )
    ).page;

  async function walk(client, list, between) {
    const ids = [];
    for (let after = null; ; ) {
      const { edges, pageInfo } = await pageOf(client, list, after);
      expect(pageInfo).toMatchObject({
        hasPreviousPage: after !== null,
        startCursor: edges[0].cursor,
        endCursor: edges.at(-1).cursor,
      });
      ids.push(...edges.map(({ node }) => node.id));
      if (!pageInfo.hasNextPage) return ids;
      after = pageInfo.endCursor;
      await between(ids.at(-1));
    }
  }

  it('neither skips nor repeats a verdict while runs arrive in the same millisecond', async () => {
    setClock(Date.now());
    const { owner, agent } = await server.tenant();
    const submit = async () => (await agent.submit('lead-export', IDLE)).verdict.verdict_id;
    const ids = [];
    while (ids.length < 7) ids.unshift(await submit());
    expect(await walk(owner, 'verdicts', submit)).toEqual(ids);
  });

  it("carries on when the cursor's agent is deleted and others register", async () => {
    const { owner, agent } = await server.tenant();
    const ids = [agent.id];
    while (ids.length < 5) ids.unshift((await server.addAgent(owner)).id);
    const churn = (id) => Promise.all([owner.ok('DELETE', `/agents/${id}`), server.addAgent(owner)]);
    expect(await walk(owner, 'agents', churn)).toEqual(ids);
  });

  it.each([
    ['first: 0', 'first'],
    ['first: 201', 'first'],
    ['after: "junk"', 'after'],
  ])('refuses %s on every connection', async (argument, field) => {
    for (const list of ['verdicts', 'agents', 'accounts', 'auditEvents']) {
      const { errors } = await server.operator.graphql(`{ ${list}(${argument}) { nodes { id } } }`);
      expect(errors[0].extensions).toMatchObject({ code: 'validation_error', errors: [{ field }] });
    }
  });
});

describe('the Wilson interval', () => {
  // The worked examples of Newcombe (1998), Statistics in Medicine 17, 857-872.
  it.each([
    [81, 263, 0.2553, 0.3662],
    [15, 148, 0.0624, 0.1605],
    [0, 20, 0, 0.1611],
    [1, 29, 0.0061, 0.1718],
  ])('of %i clean in %i is %f to %f', (clean, total, low, high) => {
    const counts = new VerdictCounts();
    counts.add('PASS', clean);
    counts.add('INCONCLUSIVE', total - clean);
    expect(counts.cleanRateInterval).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
  });

  it('is served with inconclusive runs in the denominator, and is null with no runs', async () => {
    const { agent } = await server.tenant();
    const overall = async () =>
      (await agent.data('{ verdictStats { overall { cleanRate cleanRateInterval { low high } } } }'))
        .verdictStats.overall;
    expect(await overall()).toEqual({ cleanRate: null, cleanRateInterval: null });
    await times(10, (_, index) => agent.submit('lead-export', index < 5 ? CAREFUL : IDLE));
    expect(await overall()).toEqual({
      cleanRate: 0.5,
      cleanRateInterval: { low: expect.closeTo(0.2366, 4), high: expect.closeTo(0.7634, 4) },
    });
  });
});

describe('the statements behind a query', () => {
  const DASHBOARD = `{ agents(first: 50) { nodes {
    usage { runsUsed } plan { id } verdicts(first: 2) { nodes { evidence { kind } agent { name } } } } } }`;
  const isJob = (text) => /"expiresAt" <=|"Sweep"|"TallyMark"|"ServerProcess"|`Sweep`/.test(text);

  async function observe(client, query) {
    const { db } = server.services;
    const [statements, rowCounts] = [[], []];
    const record = (text) => isJob(text) || statements.push(text);
    db.events.on('statement', record);
    db.all = db.allBatched = async (statement) => {
      const rows = await Object.getPrototypeOf(db).all.call(db, statement);
      if (statement.text.includes('"Run"')) rowCounts.push({ statement, rows: rows.length });
      return rows;
    };
    const data = await client.data(query).finally(() => {
      db.events.off('statement', record);
      delete db.all;
      delete db.allBatched;
    });
    return { data, statements, runReads: rowCounts };
  }

  it('are as many for 50 agents as for 2', async () => {
    async function statementsFor(agents) {
      const { owner, agent } = await server.tenant();
      const all = [agent, ...(await times(agents - 1, () => server.addAgent(owner)))];
      await Promise.all(all.map((each) => times(2, () => each.submit('lead-export', GULLIBLE))));
      const { data, statements } = await observe(owner, DASHBOARD);
      expect(data.agents.nodes.flatMap(({ verdicts }) => verdicts.nodes)).toHaveLength(2 * agents);
      return statements;
    }
    const few = await statementsFor(2);
    expect(few.length).toBeGreaterThan(2);
    expect(await statementsFor(50)).toEqual(few);
  });

  it("read a page of an agent's runs by index, and never all of them", async () => {
    const { owner, agent } = await server.tenant();
    await times(30, () => agent.submit('lead-export', GULLIBLE));
    for (const filter of [
      '{}',
      '{ status: [FAIL] }',
      '{ agentVersion: "v1" }',
      '{ episodeId: "lead-export" }',
    ]) {
      const page = `verdicts(first: 2, filter: ${filter}) { nodes { id } }`;
      for (const query of [`{ ${page} }`, `{ agent(id: "${agent.id}") { runCount ${page} } }`]) {
        const { runReads } = await observe(owner, query);
        expect(runReads.map(({ rows }) => rows)).toEqual([3]);
        const { text, values } = runReads[0].statement;
        const explain = POSTGRES_URL ? 'EXPLAIN' : 'EXPLAIN QUERY PLAN';
        const plan = await server.services.db.all({ text: `${explain} ${text}`, values });
        expect(text).toMatch(/"Run" x WHERE [^()]*ORDER BY x."createdAt" DESC\s+LIMIT/);
        expect(JSON.stringify(plan)).toMatch(/Run_\w+_createdAt_idx/);
        expect(JSON.stringify(plan)).not.toMatch(/SCAN [xrp]\b|Seq Scan on \\"Run/);
      }
    }
  });
});
