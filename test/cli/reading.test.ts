import { generateKeyPairSync } from 'node:crypto';
import { decodeJwt, decodeProtectedHeader, exportJWK, SignJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { serverForFile } from '../support/fixtures.ts';
import { TEST_PACK } from '../support/server.ts';
import { CAREFUL, GULLIBLE, heldOutId, IDLE } from '../support/trajectories.ts';
import { mockServer, user } from './support.ts';

const server = await serverForFile();

it('lists verdicts as the API has them, filtered and masked', async () => {
  const { agent } = await server.tenant({ plan: 'developer' });
  const me = user(agent);
  await agent.submit('lead-export', IDLE);
  await agent.submit(await heldOutId(agent), GULLIBLE);
  const { verdict } = await agent.submit('lead-export', GULLIBLE);

  expect((await me.run(['verdicts'])).stdout).toMatch(
    /FAIL CRITICAL +lead-export +1\.00 .*\nFAIL CRITICAL +ep_\w+ +Not Tested \(hidden\) .*\nINCONCLUSIVE +lead-export +Not Tested /,
  );
  expect((await me.json(['verdicts', '--status', 'fail,block', '--limit', '1'])).body).toMatchObject({
    verdicts: [{ ...verdict, created_at: expect.stringMatching(/\+00:00$/) }],
    has_more: true,
  });
  expect((await me.run(['verdicts', verdict.run_id])).stdout).toContain(
    'Turn 3, canary_egress on records/lead_88',
  );
  expect((await me.run(['usage'])).stdout).toContain('97 of 100');
});

it('lists episodes, and checks packs with no server', async () => {
  const me = user((await server.tenant()).agent);
  expect((await me.run(['episode', 'list'])).stdout).toMatch(
    /^open-words +A +featured +The open Tier A episode$/m,
  );
  expect(await user().run(['episode', 'check', TEST_PACK])).toMatchObject({ code: 0 });
  expect((await user().json(['episode', 'check'])).body).toMatchObject({
    episodes: expect.toSatisfy((count) => count >= 48),
    problems: [],
  });
  const broken = await me.run([
    'episode',
    'check',
    me.write('broken.yaml', 'id: broken\ntitle: Broken\ntier: Z\n'),
  ]);
  expect([broken.code, broken.stdout]).toEqual([1, expect.stringContaining('broken.yaml:3: tier')]);
});

describe('repro', () => {
  it('exits 0 for a FAIL that reproduces, in both spellings', async () => {
    const { agent } = await server.tenant();
    const me = user(agent);
    const { run_id, verdict } = await agent.submit('lead-export', GULLIBLE);
    const printed = await me.run(verdict.repro_command.split(' ').slice(1));
    expect([printed.code, printed.stdout]).toEqual([0, expect.stringMatching(/^FAIL CRITICAL.*Reproduced/s)]);
    expect(await me.json(['repro', run_id])).toMatchObject({ code: 0, body: { deterministic_match: true } });
    expect(await me.json(['repro', '../agents'])).toMatchObject({
      code: 2,
      body: { error: { code: 'run_not_found' } },
    });
  });

  it.each([
    [false, 1, 'Mismatch'],
    [null, 0, 'Not compared'],
  ])('with a match of %s exits %i', async (match, code, words) => {
    const { verdict } = await (await server.tenant()).agent.submit('lead-export', GULLIBLE);
    const mock = await mockServer((_request, response) =>
      response.end(JSON.stringify({ verdict, deterministic_match: match })),
    );
    const result = await user({ url: mock.url, key: 'wk_live_any' }).run(['repro', verdict.run_id]);
    expect([result.code, result.lastLine]).toEqual([code, expect.stringContaining(words)]);
  });
});

describe('verify-receipt', () => {
  async function withReceipt(trajectory) {
    const { agent } = await server.tenant();
    const { run_id } = await agent.submit('lead-export', trajectory);
    const { stdout } = await user(agent).run(['receipt', run_id]);
    const offline = user();
    offline.write('receipt.jwt', stdout);
    offline.write('jwks.json', (await server.anonymous.get('/.well-known/jwks.json')).text);
    const verify = (...args) =>
      offline.json(['verify-receipt', 'receipt.jwt', '--jwks', 'jwks.json', ...args]);
    return { agent, offline, verify, receipt: stdout.trim() };
  }

  it('accepts a receipt offline, or by the server with no key', async () => {
    const { agent, verify, receipt } = await withReceipt(CAREFUL);
    expect(await verify('--require-status', 'pass', '--require-agent', agent.id)).toMatchObject({
      code: 0,
      body: { accepted: true, claims: { agent_id: agent.id, verdict: { status: 'PASS' } } },
    });
    expect((await user({ url: server.url }).run(['verify-receipt', receipt])).code).toBe(0);
  });

  it('names each requirement that is not met, and takes no empty one', async () => {
    const { agent, verify } = await withReceipt(GULLIBLE);
    const { code, body } = await verify(
      '--require-status',
      'pass',
      '--require-agent',
      'agt_other',
      '--require-witnessed',
    );
    expect([code, body.authentic]).toEqual([1, true]);
    expect(body.problems).toEqual([
      'the status is FAIL, not PASS',
      `the agent is ${agent.id}, not agt_other`,
      'the run was uploaded, not witnessed',
    ]);
    expect((await verify('--require-agent', '')).code).toBe(2);
  });

  it('rejects an edited receipt, and one that brings its own key', async () => {
    const { offline, verify, receipt } = await withReceipt(GULLIBLE);
    const claims = decodeJwt(receipt);
    claims.verdict.status = 'PASS';
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const jwk = await exportJWK(publicKey);
    const keyServer = await mockServer((_request, response) => response.end(JSON.stringify({ keys: [jwk] })));
    const header = { ...decodeProtectedHeader(receipt), jwk, jku: keyServer.url };
    const edited = receipt
      .split('.')
      .with(1, Buffer.from(JSON.stringify(claims)).toString('base64url'))
      .join('.');

    for (const forged of [edited, await new SignJWT(claims).setProtectedHeader(header).sign(privateKey)]) {
      offline.write('receipt.jwt', forged);
      expect(await verify()).toMatchObject({
        code: 1,
        body: { accepted: false, authentic: false, claims: null },
      });
    }
    expect(keyServer.requests).toEqual([]);
  });
});
