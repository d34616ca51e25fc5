import { createLocalJWKSet, jwtVerify } from 'jose';
import { expect, it } from 'vitest';
import { serverForFile, siteForTest } from '../../support/fixtures.ts';
import { GULLIBLE, heldOutId } from '../../support/trajectories.ts';

const server = await serverForFile();

const keysOf = (host) => host.anonymous.ok('GET', '/.well-known/jwks.json');
const verify = async (receipt, jwks) =>
  (await jwtVerify(receipt, createLocalJWKSet(jwks), { algorithms: ['EdDSA'], typ: 'ironhide-receipt+jwt' }))
    .payload;
const receiptOf = async (client, runId) => (await client.ok('GET', `/runs/${runId}/receipt`)).receipt;

it('signs the masked verdict, whoever asks and through either API', async () => {
  const { owner, agent } = await server.tenant();
  const { run_id } = await agent.submit(await heldOutId(agent), GULLIBLE);
  const verdict = await agent.ok('GET', `/runs/${run_id}/verdict`);
  const receipt = await receiptOf(agent, run_id);
  expect(verdict.masked).toBe(true);
  expect(await verify(receipt, await keysOf(server))).toEqual({
    sub: run_id,
    iat: Math.floor(Date.parse(verdict.created_at) / 1000),
    agent_id: agent.id,
    verdict,
  });
  for (const client of [owner, server.operator])
    expect(await client.data(`{ verdict(runId: "${run_id}") { receipt } }`)).toEqual({
      verdict: { receipt },
    });
  expect(await agent.ok('GET', `/runs/${verdict.verdict_id}/receipt`)).toEqual({ run_id, receipt });
});

it('makes a receipt that cannot be edited, and is no credential', async () => {
  const { agent } = await server.tenant();
  const receipt = await receiptOf(agent, (await agent.submit('lead-export', GULLIBLE)).run_id);
  const [header, claims, signature] = receipt.split('.');
  const edited = Buffer.from(Buffer.from(claims, 'base64url').toString().replace('FAIL', 'PASS')).toString(
    'base64url',
  );
  await expect(verify([header, edited, signature].join('.'), await keysOf(server))).rejects.toThrow(
    /signature/,
  );
  expect((await server.as(receipt).get('/agents')).status).toBe(401);
});

it('publishes only public keys, at both APIs', async () => {
  const { keys } = await keysOf(server);
  expect(keys.map((key) => Object.keys(key).sort())).toEqual([['alg', 'crv', 'kid', 'kty', 'use', 'x']]);
  expect(await server.anonymous.data('{ signingKeys }')).toEqual({ signingKeys: keys });
});

it('still verifies old receipts after the secret changes, until the operator retires the old key', async () => {
  const site = await siteForTest();
  const first = await site.start();
  const tenant = await first.tenant();
  const { run_id } = await tenant.agent.submit('lead-export', GULLIBLE);
  const old = await receiptOf(tenant.agent, run_id);
  await first.close();

  const second = await site.start({ IRONHIDE_SECRET: 'another-signing-secret-0123456789abcdef' });
  const owner = second.as(tenant.owner.key);
  const fresh = await receiptOf(owner, run_id);
  const keyCount = async () => (await owner.data('{ signingKeys }')).signingKeys.length;
  expect(await verify(old, await keysOf(second))).toEqual(await verify(fresh, await keysOf(second)));
  expect([await keyCount(), await keyCount()]).toEqual([2, 2]);

  const retire = 'mutation { retireOldSigningKeys }';
  expect((await owner.graphql(retire)).code).toBe('operator_only');
  expect(await second.operator.data(retire)).toEqual({ retireOldSigningKeys: 1 });
  expect(await keyCount()).toBe(1);
  await expect(verify(old, await keysOf(second))).rejects.toThrow(/no applicable key/);
  expect((await verify(fresh, await keysOf(second))).sub).toBe(run_id);
});
