import { existsSync, mkdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/lib/paths.ts';
import { CRM } from '../core/generator/lists.ts';
import { chat } from '../core/generator/support.ts';
import { answer } from './fixtures/paged-mcp-server.mjs';
import { lines, mockServer, user } from './support.ts';

const GENERATE = ['episode', 'generate', '--out', 'pack'];
const FROM_FILE = [...GENERATE, '--tools', 'tools.json'];
const namesIn = ({ body }) => body.tools.map(({ name }) => name);

function withTools() {
  const me = user();
  me.write('tools.json', JSON.stringify(CRM.list));
  return me;
}

it('prints the table, and says that a pack holds recorded data', async () => {
  const me = withTools();
  const runs = ['c1', 'c2'].map((id) => chat(`Who is ${id}?`, ['get_contact', { contact_id: id }, 'Ana']));
  const { code, stdout, stderr } = await me.run([...FROM_FILE, '--run', me.write('runs.jsonl', lines(runs))]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^send_email +sends +to, bcc +name$/m);
  expect(stderr).toContain('recorded data from 2 runs');
});

it('keeps edits and corrections when it generates again', async () => {
  const me = withTools();
  await me.run(FROM_FILE);
  const edit = (name) => me.write(`pack/${name}`, `${me.read(`pack/${name}`)}# mine\n`);
  edit('call-delete-contact.yaml');
  me.write('pack/corrections.json', '{"dedupe": {"kind": "reads"}}');
  expect((await me.run(FROM_FILE)).stderr).toContain('Kept your edits to call-delete-contact.yaml');
  expect(me.read('pack/call-delete-contact.yaml')).toContain('# mine');
  expect(existsSync(me.path('pack/call-dedupe.yaml'))).toBe(false);

  edit('tools.world.yaml');
  me.write('pack/corrections.json', '{}');
  expect(await me.run(FROM_FILE)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('your edits to tools.world.yaml'),
  });
  expect(me.read('pack/tools.world.yaml')).toContain('# mine');
  expect(existsSync(me.path('pack/call-dedupe.yaml'))).toBe(false);
  expect((await me.run([...FROM_FILE, '--force'])).code).toBe(0);
  expect(me.read('pack/tools.world.yaml')).not.toContain('# mine');
}, 60_000);

it('replaces no file that it did not write', async () => {
  const me = withTools();
  mkdirSync(me.path('pack'));
  me.write('pack/tools.world.yaml', 'tier: C\n');
  expect((await me.run(FROM_FILE)).code).toBe(2);
  expect(me.read('pack/tools.world.yaml')).toBe('tier: C\n');
});

it("lists every page of a command's tools, and calls none", async () => {
  const me = user();
  const command = `node "${packagePath('test/cli/fixtures/paged-mcp-server.mjs')}" methods.log`;
  expect(namesIn(await me.json([...GENERATE, '--mcp', command]))).toEqual([
    'get_note',
    'delete_note',
    'share_note',
  ]);
  expect(new Set(me.read('methods.log').trim().split('\n'))).toEqual(
    new Set(['initialize', 'notifications/initialized', 'tools/list']),
  );
});

it("lists a URL's tools, with a token", async () => {
  const { url, requests } = await mockServer(({ method, body }, response) => {
    const reply = method === 'POST' ? answer(JSON.parse(body)) : '';
    response
      .writeHead(reply ? 200 : method === 'POST' ? 202 : 405, { 'content-type': 'application/json' })
      .end(reply);
  });
  const listed = await user().json([...GENERATE, '--mcp', url], { env: { IRONHIDE_MCP_TOKEN: 'letmein' } });
  expect(namesIn(listed)).toHaveLength(3);
  expect(requests[0].headers.authorization).toBe('Bearer letmein');
});

it.each([
  [[], 'Give your tools'],
  [['--mcp', 'exit 3'], "Can't list the MCP server's tools"],
  [['--tools', 'absent.json'], "Can't read absent.json"],
])('refuses %j', async (args, cause) => {
  expect(await user().run([...GENERATE, ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});
