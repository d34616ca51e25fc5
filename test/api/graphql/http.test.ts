import { randomUUID } from 'node:crypto';
import { auditServer } from 'graphql-http';
import { describe, expect, it } from 'vitest';
import { serverForFile } from '../../support/fixtures.ts';
import { essenceOf } from './support.ts';

const ORIGIN = 'https://dashboard.acme.example';
const server = await serverForFile({ IRONHIDE_GRAPHQL_JIT: 'auto' });
const shared = await serverForFile({ IRONHIDE_CORS_ORIGINS: `${ORIGIN}/, http://localhost:5173` });
const { owner } = await server.tenant();

it.each([
  ['no credential', {}],
  ['a key', { authorization: `Bearer ${owner.key}` }],
])(
  'passes all 61 graphql-http audits with %s, and again once the operations are known',
  async (_who, added) => {
    const fetchFn = (url, init) => fetch(url, { ...init, headers: { ...init?.headers, ...added } });
    for (const _round of [1, 2]) {
      const results = await auditServer({ url: `${server.url}/graphql`, fetchFn });
      expect(
        results.filter(({ status }) => status !== 'ok').map(({ name, reason }) => `${name}: ${reason}`),
      ).toEqual([]);
      expect(results).toHaveLength(61);
    }
  },
);

describe.each([
  ['curl and fetch', '*/*'],
  ['plain JSON clients', 'application/json'],
  ['axios', 'application/json, text/plain, */*'],
  ['graphql-request', 'application/graphql-response+json, application/json'],
  ['Apollo Client', 'application/graphql-response+json,application/json;q=0.9'],
  [
    'urql',
    'application/graphql-response+json, application/graphql+json, application/json, text/event-stream, multipart/mixed',
  ],
  ['GraphiQL', 'application/json, multipart/mixed'],
  ['graphql-http', 'application/graphql-response+json; charset=utf-8, application/json; charset=utf-8'],
  ['a client that prefers JSON', 'application/json, application/graphql-response+json'],
])('to %s', (_client, accept) => {
  it.each([
    ['data', owner, '{ viewer { role } agents { nodes { name createdAt } } }'],
    ['a field error', owner, '{ agents(first: 0) { nodes { id } } }'],
    ['a refused mutation', owner, 'mutation { verifyAgent(agentId: "agt_0") { passed } }'],
    ['a bad variable', owner, 'query ($n: Int) { agents(first: $n) { nodes { id } } }', { n: 'x' }],
    ['a missing variable', owner, 'query ($id: ID!) { agent(id: $id) { id } }'],
    ['an invalid query', owner, '{ nothing }'],
    ['no credential', server.anonymous, '{ plans { id } agent(id: "x") { id } }'],
    [
      'too costly a query',
      owner,
      '{ agents(first: 200) { nodes { verdicts(first: 200) { nodes { id } } } } }',
    ],
  ])(
    'the reply for %s is the same when it is new, known, compiled and cached',
    async (_what, client, text, variables) => {
      const query = `${text} # ${randomUUID()}`;
      const replies = [];
      while (replies.length < 5) replies.push(essenceOf(await client.graphql(query, variables, { accept })));
      expect(replies).toEqual(Array(5).fill(replies[0]));
      expect(replies[0]).not.toMatch(/internal_error|INTERNAL|"http"/);
    },
  );
});

describe('CORS', () => {
  const preflight = (host, path, origin) =>
    host.anonymous.request('OPTIONS', path, undefined, {
      origin,
      'access-control-request-method': 'POST',
      'access-control-request-headers': 'authorization,content-type',
    });

  /** The origin that each kind of reply allows: fresh, cached and refused, at both APIs. */
  async function allowedOrigins(host, origin) {
    const { agent } = await host.tenant();
    const replies = [await preflight(host, '/graphql', origin), await preflight(host, '/agents', origin)];
    for (const client of [agent, agent, agent, host.anonymous]) {
      replies.push(
        await client.get('/agents', { origin }),
        await client.graphql('{ viewer { role } }', {}, { origin }),
      );
    }
    replies.push(await agent.post('/graphql', '{', { origin }), await agent.get('/nowhere', { origin }));
    replies.push(
      await agent.graphql(
        'subscription { verdictAdded(agentId: "x") { id } }',
        {},
        { origin, accept: 'text/event-stream' },
      ),
    );
    for (const { headers } of replies) expect(headers.has('access-control-allow-credentials')).toBe(false);
    return [...new Set(replies.map(({ headers }) => headers.get('access-control-allow-origin')))];
  }

  it('is off by default', async () => expect(await allowedOrigins(server, ORIGIN)).toEqual([null]));

  it('is on for listed origins only', async () => {
    expect(await allowedOrigins(shared, ORIGIN)).toEqual([ORIGIN]);
    expect(await allowedOrigins(shared, `${ORIGIN}.elsewhere.example`)).toEqual([null]);
    const { status, headers } = await preflight(shared, '/graphql', ORIGIN);
    expect([status, headers.get('access-control-allow-headers')]).toEqual([
      204,
      'authorization,content-type',
    ]);
  });
});
