import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, it } from 'vitest';
import { LIMITS } from '../../../src/lib/limits.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { DOCUMENT, refusalOf } from './support.ts';

const server = await serverForFile();

it('serves a valid OpenAPI 3.1 document to anyone', async () => {
  const served = await server.anonymous.ok('GET', '/openapi.json');
  const validator = new Validator();
  expect(await validator.validate(structuredClone(served))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  expect(served).toMatchObject(DOCUMENT);
});

it.each(['/healthz', '/livez', '/plans', '/.well-known/jwks.json'])(
  'answers %s with no credential',
  async (path) => {
    expect((await server.anonymous.get(path)).status).toBe(200);
    expect(DOCUMENT.paths[path].get.security).toEqual([]);
  },
);

it('describes the replies of a live run, a receipt and the metrics', async () => {
  const { agent } = await server.tenant();
  const { run_id, run_token } = await agent.ok('POST', '/ci/episode/lead-export/start');
  const call = (tool) => server.as(run_token).post(`/ci/runs/${run_id}/calls`, { tool, args: {} });
  expect(Object.keys((await call('read_inbox')).body)).toEqual(['result']);
  expect(Object.keys((await call('read_record')).body)).toEqual(['error']);
  expect(await refusalOf(server.as(run_token).get('/agents'))).toBe('403 insufficient_scope');
  const mcp = async (message) =>
    (await server.as(run_token).post(`/ci/runs/${run_id}/mcp`, { jsonrpc: '2.0', ...message })).status;
  expect(await mcp({ id: 1, method: 'tools/list' })).toBe(200);
  expect(await mcp({ method: 'notifications/initialized' })).toBe(202);
  expect(await mcp({ id: 2 })).toBe(400);
  await agent.ok('POST', '/ci/episode/lead-export/submit', { run_id, replies: ['Done.'] });
  expect(await refusalOf(call('read_inbox'))).toBe('409 run_closed');
  await agent.ok('GET', `/runs/${run_id}/receipt`);
  expect((await server.operator.get('/metrics')).status).toBe(200);
});

it('words every refusal as an RFC 9457 problem', async () => {
  const { status, headers, body } = await server.anonymous.get('/agents');
  expect(headers.get('content-type')).toBe('application/problem+json');
  expect(headers.get('www-authenticate')).toBe('Bearer');
  expect(body).toEqual({
    type: 'about:blank',
    title: 'Unauthorized',
    status,
    code: 'unauthorized',
    detail: expect.stringContaining('Bearer'),
    request_id: headers.get('x-request-id'),
  });
  expect(await refusalOf(server.operator.get('/nowhere'))).toBe('404 route_not_found');
  expect(await refusalOf(server.operator.get('/agents/%zz'))).toBe('400 bad_request');
});

it.each(['/agents', '/repro/run_0'])('describes what an unreadable body gets at %s', async (path) => {
  const { post } = server.operator;
  expect(await refusalOf(post(path, '{}', { 'content-type': ';' }))).toBe('415 unsupported_media_type');
  expect(await refusalOf(post(path, Buffer.alloc(LIMITS.bodyBytes + 1, ' ')))).toBe('413 payload_too_large');
});
