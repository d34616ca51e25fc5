// Importing this makes every REST exchange in the test file a check of the OpenAPI document.
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';
import { openApiDocument } from '../../../src/api/rest/openapi.ts';
import { ROUTES } from '../../../src/api/rest/routes/index.ts';
import { Client } from '../../support/client.ts';

export const DOCUMENT = JSON.parse(JSON.stringify(openApiDocument(ROUTES)));

const ajv = addFormats(new Ajv2020({ allowUnionTypes: true, keywords: ['components'] }));
const validators = new Map();

export function expectToFit(schema, value, what) {
  if (!validators.has(schema))
    validators.set(schema, ajv.compile({ ...schema, components: DOCUMENT.components }));
  const validate = validators.get(schema);
  expect(validate(value) ? [] : validate.errors, `${what}: ${JSON.stringify(value)}`).toEqual([]);
}

function operationOf(method, url) {
  const path = url.replace(/\/?(\?.*)?$/, '');
  const fits = (pattern) => new RegExp(`^${pattern.replace(/\{\w+\}/g, '[^/]+')}$`).test(path);
  return DOCUMENT.paths[Object.keys(DOCUMENT.paths).find(fits)]?.[method.toLowerCase()];
}

export function checkExchange({ method, path, body }, reply) {
  if (path === '/graphql') return;
  const what = `${method} ${path} ${reply.status}`;
  const operation = operationOf(method, path);
  if (!operation) return expect(reply.body.code, `${what} is not documented`).toBe('route_not_found');
  if (reply.text === '')
    return expect(operation.responses[reply.status], what).toEqual({ description: expect.any(String) });
  const mediaType = reply.headers.get('content-type').replace(/;.*/, '');
  const content = operation.responses[reply.status]?.content[mediaType];
  expect(content, `${what} as ${mediaType} is not documented`).toBeDefined();
  expectToFit(content.schema, reply.body ?? reply.text, what);
  if (reply.status === 200 && body && operation.requestBody)
    expectToFit(operation.requestBody.content['application/json'].schema, body, `The request of ${what}`);
}

Client.onExchange = checkExchange;

/** Such as `404 run_not_found`. */
export async function refusalOf(request) {
  const { status, body } = await request;
  return `${status} ${body.code}`;
}

/** The fields that a 422 names. */
export async function invalidFields(request) {
  const { status, body } = await request;
  expect([status, body.code]).toEqual([422, 'validation_error']);
  return body.errors.map(({ field }) => field);
}

export const usageOf = (agent) => agent.ok('GET', `/agents/${agent.id}/usage`);

export const trySubmit = (client, episodeId, body, headers) =>
  client.post(`/ci/episode/${episodeId}/submit`, body, headers);

export const grant = (server, input) =>
  server.operator.data('mutation ($input: GrantPlanInput!) { grantPlan(input: $input) { account { id } } }', {
    input,
  });

export const TIMESTAMP = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00$/);
export const AGENT_KEY = expect.stringMatching(/^wk_live_[0-9a-f]{64}$/);
