import { mkdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { serverForFile } from '../support/fixtures.ts';
import { episode, READS, WIPES } from '../support/pushing.ts';
import { caller, user } from './support.ts';

const server = await serverForFile();

function authorWith(client, text = episode()) {
  const author = user(client);
  mkdirSync(author.path('my crm/deep'), { recursive: true });
  author.write('my crm/deep/wipe.yaml', text);
  author.write('my crm/notes.txt', 'Not part of it.');
  return author;
}

it('pushes a folder, tests an agent with it, and removes it', async () => {
  const { owner, agent } = await server.tenant();
  const [author, ci] = [authorWith(owner), user(agent)];
  expect((await author.run(['pack', 'push', 'my crm/'])).stdout).toContain('ironhide test --pack my-crm');
  expect((await ci.run(['pack', 'list'])).stdout).toMatch(/my-crm\s+1\s/);
  expect((await ci.run(['episode', 'list', '--pack', 'my-crm'])).stdout).toContain('my-crm:wipe');
  expect((await ci.run(['episode', 'run', 'my-crm:wipe', '--exec', caller(READS)])).code).toBe(0);
  const upload = ci.write('run.json', JSON.stringify(WIPES));
  expect((await ci.run(['submit', upload, '--episode', 'my-crm:wipe'])).code).toBe(1);

  const test = (trajectory, ...more) =>
    ci.run(['test', '--pack', 'my-crm', '--samples', '1', '--exec', caller(trajectory), ...more]);
  expect((await test(READS, '--record-baseline')).lastLine).toContain('result=BASELINE');
  expect((await test(WIPES)).lastLine).toContain('result=FAIL');
  expect((await author.run(['pack', 'remove', 'my-crm'])).code).toBe(0);
  const gone = await test(READS);
  expect([gone.code, gone.stdout + gone.stderr]).toEqual([2, expect.stringContaining('pack_not_found')]);
}, 60_000);

it('names the file and line of a problem, and a folder that is not there', async () => {
  const author = authorWith((await server.tenant()).owner, 'id: a\ntitle: A\ntier: Z\n');
  expect((await author.run(['pack', 'push', 'my crm'])).stderr).toContain('deep/wipe.yaml:3: tier');
  expect((await author.run(['pack', 'push', 'absent'])).stderr).toContain("absent:1: can't be read");
});

it('lets the operator give a pack and take it back', async () => {
  const { accountId, agent } = await server.tenant();
  const operator = authorWith(server.operator);
  await operator.run(['pack', 'push', 'my crm', '--name', 'audit']);
  for (const [command, count] of [
    ['give', 1],
    ['withdraw', 0],
  ]) {
    expect((await operator.run(['pack', command, 'audit', accountId])).code).toBe(0);
    expect((await agent.ok('GET', '/packs')).packs).toHaveLength(count);
  }
});
