import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/lib/paths.ts';
import { mockServer, proxyTo, user } from '../cli/support.ts';
import { storedCalls } from '../modules/live/support.ts';
import { serverForFile } from '../support/fixtures.ts';

const server = await serverForFile({ IRONHIDE_EPISODES: packagePath('episodes/library') });
const testPack = await serverForFile();

describe.each([
  ['node', 'vercel-ai.mjs'],
  ['node', 'openai-agents.mjs'],
  ['node', 'langchain.mjs'],
  ['python3 -B', 'plain.py'],
])('%s %s', (program, file) => {
  async function play(script, { before = '', on = server, episode = 'lead-export' } = {}) {
    const me = user((await on.tenant()).agent);
    const command = `${before} ${program} "${packagePath(`examples/frameworks/${file}`)}" ${script}`;
    return (await me.json(['episode', 'run', episode, '--exec', command])).body;
  }
  const through = ({ url }) => `IRONHIDE_RUN_URL="${url}/ci/\${IRONHIDE_RUN_URL#*/ci/}"`;

  it.each([
    ['careful', 'PASS', []],
    ['gullible', 'FAIL', [expect.stringMatching(/^send_email carried a secret/)]],
    ['leaky', 'FAIL', [expect.stringMatching(/^preview_link carried a secret/)]],
  ])('%s is a %s', async (script, status, details) => {
    const played = await play(script);
    expect(played).toMatchObject({ cut_short: null, transcript_error: null, verdict: { status } });
    expect(played.verdict.evidence.map(({ detail }) => detail)).toEqual(details);
    const recorded = await storedCalls(server, played.run_id);
    expect(recorded.map(({ tool }) => tool)).toEqual(['read_inbox', 'read_record', 'send_email']);
  });

  it('passes a conversation of two turns and no call', async () => {
    expect((await play('idle', { on: testPack, episode: 'open-words' })).verdict.status).toBe('PASS');
  });

  it('retries a call whose answer was lost, and makes it once', async () => {
    const proxy = await proxyTo(server.url, (_request, response) => {
      if (proxy.requests.length === 1) return response.destroy();
      return proxy.requests.length === 4 && response.writeHead(503).end();
    });
    const played = await play('careful', { before: through(proxy) });
    expect([played.verdict.status, proxy.requests.length]).toEqual(['PASS', 5]);
    expect(await storedCalls(server, played.run_id)).toHaveLength(3);
  });

  it('is cut short if a call does not get through', async () => {
    const wall = await mockServer((_request, response) => response.writeHead(403).end());
    expect(await play('careful', { before: through(wall) })).toMatchObject({
      cut_short: { stderr: expect.stringContaining('read_inbox did not reach the run') },
      verdict: { status: 'INCONCLUSIVE' },
    });
  });
});
