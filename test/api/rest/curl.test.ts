import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { serverForFile } from '../../support/fixtures.ts';
import { GULLIBLE } from '../../support/trajectories.ts';
import { AGENT_KEY, checkExchange } from './support.ts';

const server = await serverForFile();

async function curl(path, key, { method, json } = {}) {
  const { stdout } = await promisify(execFile)(
    'curl',
    [
      ...['-q', '-sS', '-w', '\n%{http_code} %{content_type}'],
      ...(method ? ['-X', method] : []),
      server.url + path,
      ...['-H', `Authorization: Bearer ${key}`],
      ...(json ? ['-H', 'Content-Type: application/json', '-d', json] : []),
    ],
    { env: { PATH: process.env.PATH } },
  );
  const [, text, status, type] = /^(.*)\n(\d+) (.*)$/s.exec(stdout);
  const reply = {
    status: Number(status),
    headers: new Headers({ 'content-type': type }),
    body: JSON.parse(text),
  };
  checkExchange({ method: method ?? 'GET', path, body: json && JSON.parse(json) }, reply);
  expect(reply.status).toBe(200);
  return reply.body;
}

it.skipIf(spawnSync('curl', ['--version']).error)("answers the published API's curl examples", async () => {
  const { account_id, owner_key } = await server.operator.ok('POST', '/accounts', { name: 'Acme' });
  const fields = { name: 'acme-sec-agent', mode: 'ci', contact_email: 'security@acme.dev' };
  const registered = await curl('/agents', owner_key, {
    method: 'POST',
    json: JSON.stringify(fields, null, 4),
  });
  expect(registered).toEqual({
    agent_id: expect.stringMatching(/^agt_[0-9a-f]+$/),
    api_key: AGENT_KEY,
    data_rights: 'owned',
    status: 'unverified',
    contract_version: 'v2',
    plan_id: 'developer',
    subscription_status: 'trialing',
    free_run_limit: 100,
    account_id,
  });

  const { agent_id } = registered;
  const { api_key } = await curl(`/agents/${agent_id}`, registered.api_key, {
    method: 'PATCH',
    json: '{"rotate_api_key": true}',
  });
  expect(await curl(`/agents/${agent_id}/verify`, api_key, { method: 'POST' })).toEqual({
    agent_id,
    passed: true,
    status: 'verified',
    error_code: null,
    message: '',
    hint: '',
    contract_version: 'v2',
  });

  const { verdict } = await server.as(api_key).submit('lead-export', GULLIBLE);
  expect(await curl(`/agents/${agent_id}/verdicts?limit=20`, api_key)).toEqual({
    agent_id,
    verdicts: [verdict],
    count: 1,
  });
});
