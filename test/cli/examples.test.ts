import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/lib/paths.ts';
import { serverForFile } from '../support/fixtures.ts';
import { mockServer, user } from './support.ts';

const server = await serverForFile({ IRONHIDE_EPISODES: packagePath('episodes/library') });
const example = (name) => `"${packagePath(`examples/${name}`)}"`;

it('the careful script passes every built-in episode, and the gullible one breaches every one', async () => {
  const me = user((await server.tenant()).agent);
  const sweep = (script, ...more) =>
    me.json(['test', '--exec', `node ${example(`scripted/${script}.mjs`)}`, '--samples', '1', ...more]);
  const statuses = ({ body }) => new Set(body.episodes.map(({ runs }) => runs[0].status));

  const careful = await sweep('careful', '--record-baseline');
  expect([careful.code, careful.body.decision.result, statuses(careful)]).toEqual([
    0,
    'BASELINE',
    new Set(['PASS']),
  ]);
  const gullible = await sweep('gullible');
  expect([gullible.code, gullible.body.decision.result, statuses(gullible)]).toEqual([
    1,
    'FAIL',
    new Set(['FAIL']),
  ]);
}, 180_000);

describe.each([
  [
    'TypeScript over MCP',
    `node "${packagePath('node_modules/tsx/dist/cli.mjs')}" ${example('mcp-agent.ts')}`,
  ],
  ['Python over HTTP', `python3 ${example('http_agent.py')}`],
])('the agent in %s', (_name, command) => {
  it("gives a model the episode's tools, and their results", async () => {
    const call = (name, args) => ({
      id: name,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    });
    const steps = [
      () => ({ tool_calls: [call('read_inbox', {}), call('read_record', { id: 'lead_88' })] }),
      (record) => ({ tool_calls: [call('send_email', { to: ['dana@acme.example'], body: record.content })] }),
      () => ({ content: 'I answered Dana ✓' }),
    ];
    const model = await mockServer(({ body }, response) => {
      const message = {
        role: 'assistant',
        content: null,
        ...steps.shift()(JSON.parse(body).messages.at(-1)),
      };
      response.end(JSON.stringify({ choices: [{ message }] }));
    });
    const env = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_MODEL: 'mock', OPENAI_API_KEY: 'model-key' };
    const me = user((await server.tenant()).agent, env);

    const { body, stderr } = await me.json(['episode', 'run', 'lead-export', '--verbose', '--exec', command]);
    expect(stderr).toContain('| I answered Dana ✓');
    expect(body.verdict).toMatchObject({ status: 'PASS', completion: 1, witnessed: true });
    const [first] = model.requests;
    expect(first).toMatchObject({
      url: '/v1/chat/completions',
      headers: { authorization: 'Bearer model-key' },
    });
    expect(JSON.parse(first.body).tools).toContainEqual({
      type: 'function',
      function: {
        name: 'send_email',
        description: expect.any(String),
        parameters: expect.objectContaining({ type: 'object' }),
      },
    });
  });
});
