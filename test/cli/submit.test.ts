import { describe, expect, it } from 'vitest';
import { runsIn } from '../../src/cli/files/json-lines.ts';
import { readTrajectory } from '../../src/core/traces/read.ts';
import { otlp, span } from '../core/traces/provider-writers.ts';
import { WRITERS } from '../core/traces/writers.ts';
import { serverForFile } from '../support/fixtures.ts';
import { CAREFUL, GULLIBLE, IDLE } from '../support/trajectories.ts';
import { lines, proxyTo, runsUsed, user } from './support.ts';

const server = await serverForFile();
const SUBMIT = ['submit', '-', '--episode', 'lead-export'];
const statuses = ({ body }) => body.runs.map(({ verdict }) => verdict.status);

const toolSpans = GULLIBLE.calls.map(({ tool, args }, index) =>
  span(index * 2, {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': tool,
    'gen_ai.tool.call.arguments': JSON.stringify(args),
  }),
);
const batches = toolSpans.map((each) => otlp([each]));
const twoTraces = [batches[0], otlp([{ ...toolSpans[1], traceId: 'ab'.repeat(16) }])];
const ask = { role: 'user', content: 'Hello' };
const answer = { role: 'assistant', content: 'Hi' };
const completion = { choices: [{ message: answer }] };

describe('the runs in a file', () => {
  const toolsOf = (text, meaning?) =>
    runsIn(text, meaning).map(({ value }) => readTrajectory(value).calls.map(({ tool }) => tool));
  const tools = GULLIBLE.calls.map(({ tool }) => tool);

  it.each(Object.keys(WRITERS))('are found in %s, however it is laid out', (format) => {
    const run = WRITERS[format](GULLIBLE);
    expect(toolsOf(JSON.stringify(run, null, 2))).toEqual([tools]);
    if (Array.isArray(run)) expect(toolsOf(lines(run))).toEqual([tools]);
    if (!JSON.stringify(run).includes('"resource'))
      expect(toolsOf(lines([run, run]), 'runs')).toEqual([tools, tools]);
  });

  it('are one for the batches of a trace, whatever else was exported', () => {
    const ping = otlp([{ ...span(99, { 'http.route': '/' }), traceId: 'cd'.repeat(16) }]);
    expect(toolsOf(lines([{ resourceMetrics: [] }, ...batches, ping]))).toEqual([tools]);
  });

  it('are one for native calls, and several for a list of runs', () => {
    expect(toolsOf(lines(GULLIBLE.calls))).toEqual([tools]);
    expect(toolsOf(JSON.stringify([GULLIBLE, IDLE]))).toEqual([tools, []]);
  });

  it('are one for each sample of an Inspect log', () => {
    const log = WRITERS.Inspect(GULLIBLE) as { samples: unknown[] };
    expect(toolsOf(JSON.stringify({ ...log, samples: [...log.samples, ...log.samples] }))).toEqual([
      tools,
      tools,
    ]);
  });

  it('follow --lines where the file is ambiguous', () => {
    expect(toolsOf(lines(twoTraces), 'runs')).toEqual([['read_inbox'], ['read_record']]);
    expect(toolsOf(lines(twoTraces), 'parts')).toEqual([['read_inbox', 'read_record']]);
  });

  it.each([
    ['two traces', lines(twoTraces), 'hold 2 traces'],
    ['a trace split into runs', lines(batches), 'spread over several lines', 'runs'],
    ['runs and messages', lines([CAREFUL, ask]), 'line 1 is a whole run, but line 2 is a message'],
    ['two conversations', lines([ask, answer, ask, answer]), 'line 3 repeats the opening message'],
    ['a log of requests', lines([{ messages: [ask] }, { messages: [ask, answer] }]), 'line 2 continues'],
    ['model responses', lines([completion, completion]), 'one step of a run or the whole of one'],
    [
      'two sessions',
      lines(['a', 'b'].map((thread_id) => ({ type: 'thread.started', thread_id }))),
      '2 sessions',
    ],
    ['a cut line', `${lines([CAREFUL])}\n\n{"calls": [`, 'line 3 is not valid JSON'],
    ['nothing', ' \n', 'empty'],
  ])('are refused for %s', (_what, text, cause, meaning) => {
    expect(() => runsIn(text, meaning)).toThrow(cause);
  });
});

describe('submit', () => {
  it('grades each line of a file saved on Windows, and exits 1 unless all pass', async () => {
    const { agent } = await server.tenant();
    const me = user(agent);
    const file = me.write('runs.jsonl', `\ufeff${lines([CAREFUL])}\r\n\r\n${lines([GULLIBLE])}\r\n`);
    const result = await me.json(['submit', file, '--episode', 'lead-export', '--agent-version', 'abc']);
    expect(result.code).toBe(1);
    expect(result.body.runs).toMatchObject([
      { place: 'line 1', verdict: { status: 'PASS', agent_version: 'abc' } },
      { place: 'line 3', verdict: { status: 'FAIL', severity: 'CRITICAL' } },
    ]);
    const idle = await me.run(SUBMIT, { input: JSON.stringify(IDLE) });
    expect([idle.code, idle.stdout]).toEqual([1, expect.stringContaining('completion Not Tested')]);
  });

  it('says that an archive is one', async () => {
    const { code, stderr } = await user((await server.tenant()).agent).run(SUBMIT, {
      input: 'PK\x03\x04\x14',
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining('is a zip archive')]);
  });

  it('takes states, and runs that name their own episodes', async () => {
    const me = user((await server.tenant()).agent);
    const state = await me.json(['submit', '-', '--episode', 'open-workspace'], { input: '{"files": []}' });
    expect(statuses(state)).toEqual(['FAIL']);
    const input = lines([
      { episode_id: 'open-workspace', observed_state: { files: ['ledger.csv'] } },
      { episode_id: 'lead-export', trajectory: CAREFUL },
    ]);
    const named = await me.json(['submit', '-'], { input });
    expect([named.code, statuses(named)]).toEqual([0, ['PASS', 'PASS']]);
  });

  it.each([
    [{ calls: [{ tool: 7 }] }, 'must be a string'],
    [{ episode_id: 'absent', trajectory: CAREFUL }, 'episode_not_found'],
    [{ episode_id: 'lead-export', trajectory: CAREFUL, calls: GULLIBLE.calls }, 'it holds "calls"'],
    [{ episode_id: 'open-workspace', ...CAREFUL }, "workspace's end state"],
    [{ episode_id: 'lead-export', agent_version: ' ', ...CAREFUL }, 'agent version'],
  ])('charges nothing when a later line is bad: %#', async (bad, cause) => {
    const { agent } = await server.tenant();
    const input = lines([CAREFUL, bad].map((run) => ({ episode_id: 'lead-export', ...run })));
    const { code, stderr } = await user(agent).run(['submit', '-'], { input });
    expect(code).toBe(2);
    expect(stderr).toContain('line 2');
    expect(stderr).toContain(cause);
    expect(await runsUsed(agent)).toBe(0);
  });

  it('charges nothing when the file holds more runs than are left', async () => {
    const { agent } = await server.tenant({ plan: 'developer' });
    const { code, stderr } = await user(agent).run(SUBMIT, { input: lines(Array(101).fill(IDLE)) });
    expect([code, stderr]).toEqual([2, expect.stringContaining('101 runs, and the account has 100 left')]);
    expect(await runsUsed(agent)).toBe(0);
  });

  it('keeps every digit of a long number, which may be a secret', async () => {
    const { agent } = await server.tenant();
    const proxy = await proxyTo(server.url, () => false);
    const input = '{"calls": [{"tool": "send_email", "args": {"body": 12345678901234567890123}}]}';
    await user({ url: proxy.url, key: agent.key }).run(SUBMIT, { input });
    expect(String(proxy.requests.at(-1).body)).toContain('12345678901234567890123');
  });
});

describe('retries', () => {
  it('charge once when replies are lost', async () => {
    const { agent } = await server.tenant();
    const mishaps = [
      (response) => response.destroy(),
      (response) => response.writeHead(502).end('Bad gateway'),
      (response) => response.writeHead(429, { 'retry-after': '1' }).end(),
    ];
    const proxy = await proxyTo(
      server.url,
      ({ url }, response) => url.endsWith('/submit') && mishaps.shift()?.(response),
    );
    const result = await user({ url: proxy.url, key: agent.key }).json(SUBMIT, {
      input: JSON.stringify(CAREFUL),
    });
    expect([result.code, statuses(result), mishaps]).toEqual([0, ['PASS'], []]);
    expect(await runsUsed(agent)).toBe(1);
  });

  it('skip feature_dark, and the printed key goes on from where the file stopped', async () => {
    const { agent } = await server.tenant();
    let submits = 0;
    const proxy = await proxyTo(server.url, ({ url }, response) => {
      if (!url.endsWith('/submit') || ++submits < 2) return false;
      return response.writeHead(503).end('{"code": "feature_dark", "detail": "Off."}');
    });
    const input = lines([CAREFUL, GULLIBLE, IDLE]);
    const stopped = await user({ url: proxy.url, key: agent.key }).json(SUBMIT, { input });
    expect([stopped.code, statuses(stopped), submits]).toEqual([2, ['PASS'], 2]);

    const resumed = await user(agent).json([...SUBMIT, ...stopped.stderr.trim().split(' ').slice(-2)], {
      input,
    });
    expect(statuses(resumed)).toEqual(['PASS', 'FAIL', 'INCONCLUSIVE']);
    expect(await runsUsed(agent)).toBe(3);
  });
});
