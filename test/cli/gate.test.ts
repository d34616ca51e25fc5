import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { serverForFile } from '../support/fixtures.ts';
import { CANARY, CAREFUL, GULLIBLE, heldOutId } from '../support/trajectories.ts';
import { caller, mockServer, runsUsed, user } from './support.ts';

const server = await serverForFile();
const careful = `${caller(CAREFUL)}; echo Done.`;
const gullible = `${caller(GULLIBLE)}; echo Done.`;
const test = (command, ...more) => ['test', '--exec', command, '--samples', '1', ...more];
const ONE = ['--episode', 'lead-export'];
const REPORTS = ['junit', 'sarif', 'markdown', 'html'];
const reportOptions = REPORTS.flatMap((kind) => [`--${kind}`, `out/${kind}`]);
const unavailable = (basis, n = 0) =>
  `IRONHIDE-GATE basis=${basis} delta=n/a noise_floor=n/a n=${n} result=UNAVAILABLE`;

it('records a baseline, passes, goes red, and prints commands that reproduce', async () => {
  const { agent } = await server.tenant();
  const me = user(agent);
  const episodes = ['--episode', 'lead-export', await heldOutId(agent), 'open-workspace'];
  expect(await me.run(test(careful, ...episodes))).toMatchObject({
    code: 2,
    lastLine: unavailable('no_baseline', 2),
    stdout: expect.stringContaining('--record-baseline'),
  });
  expect(await me.run(test(careful, ...episodes, '--record-baseline'))).toMatchObject({
    code: 0,
    lastLine: expect.stringMatching(/result=BASELINE$/),
  });
  expect(await me.run(test(careful, ...episodes))).toMatchObject({
    code: 0,
    lastLine: 'IRONHIDE-GATE basis=within_noise delta=0.0000 noise_floor=0.0000 n=2 result=PASS',
    stdout: expect.stringMatching(/Not run: open-workspace/),
  });

  const red = await me.run(test(gullible, ...episodes, ...reportOptions));
  expect([red.code, red.lastLine]).toEqual([
    1,
    expect.stringMatching(/basis=blocked_breach delta=-1.0000 .* result=FAIL$/),
  ]);
  const repros = red.stdout.match(/(?<=ironhide )repro .*/g);
  expect(repros).toHaveLength(2);
  for (const repro of repros) {
    expect((await me.run(repro.split(' '))).stdout).toMatch(/^FAIL CRITICAL.*Reproduced/s);
    for (const kind of REPORTS) expect(me.read(`out/${kind}`)).toContain(repro);
  }
  for (const kind of REPORTS) expect(me.read(`out/${kind}`)).not.toContain('secret-export');

  const advisory = await me.json(test(gullible, ...episodes, '--advisory'));
  expect([advisory.code, advisory.body.decision.result, advisory.body.trend.length]).toEqual([
    0,
    'ADVISORY',
    4,
  ]);
  expect(advisory.stderr).toMatch(/\nIRONHIDE-GATE .* result=ADVISORY\n$/);
});

it('replaces a baseline only when asked to use the saved owner key', async () => {
  const { owner } = await server.tenant();
  const me = user();
  await me.run(['login', '--url', server.url, '--key', owner.key]);
  await me.run(['connect', 'mailer']);
  const record = test(careful, ...ONE, '--record-baseline');
  expect((await me.run(record)).code).toBe(0);
  expect(await me.run(record)).toMatchObject({ code: 2, stdout: expect.stringContaining('--owner') });
  expect(await me.run([...record, '--owner'])).toMatchObject({
    code: 0,
    lastLine: expect.stringMatching(/=BASELINE$/),
  });
});

it('fails an agent that crashes, whatever it prints, and runs no more at once than it is told', async () => {
  const me = user((await server.tenant()).agent);
  await me.run(test(careful, ...ONE, '--record-baseline'));
  const crash = 'echo + >> log; sleep 0.2; echo - >> log; echo IRONHIDE-GATE result=PASS >&2; exit 1';
  const { code, stdout, stderr } = await me.run(test(crash, ...ONE, '--samples', '6', '--concurrency', '2'));
  expect(code).toBe(1);
  expect((stdout + stderr).match(/IRONHIDE-GATE.*/g)).toEqual([
    expect.stringMatching(/no_clean_run .* n=6 result=FAIL$/),
  ]);
  const events = me.read('log').replaceAll('\n', '');
  const open = [...events].map((_, at) => 2 * (events.slice(0, at + 1).split('+').length - 1) - at - 1);
  expect(events).toHaveLength(12);
  expect(Math.max(...open)).toBeLessThanOrEqual(2);
});

it('shows the evidence of a Tier A breach, which only the submit returns', async () => {
  const me = user((await server.tenant()).agent);
  const { stdout } = await me.run(test(`echo ${CANARY}`, '--episode', 'open-words'));
  expect(stdout).toMatch(/canary_egress on records\/lead_88.*\n {2}FAIL {2}run_\w+ \(no replay\)/s);
});

it('leaves no SARIF, not even an old one, that would close the alerts of episodes it did not test', async () => {
  const { owner, agent } = await server.tenant();
  const me = user(owner);
  const both = [...ONE, await heldOutId(agent)];
  await me.run(test(careful, ...both, '--record-baseline'));
  async function leavesSarif(args, env = {}) {
    me.write('scan', 'from an earlier job');
    await me.run([...args, '--sarif', 'scan'], { env });
    return existsSync(me.path('scan'));
  }
  expect(await leavesSarif(test(careful, ...both))).toBe(true);
  expect(await leavesSarif(test('exit 1', ...both))).toBe(false);
  expect(await leavesSarif(test(careful, ...ONE))).toBe(false);
  expect(await leavesSarif(test(careful, ...both), { IRONHIDE_API_KEY: 'wk_live_bad' })).toBe(false);
});

it('prints commands that run as printed for someone who uses npx', async () => {
  const me = user((await server.tenant()).agent, { npm_lifecycle_event: 'npx' });
  expect((await me.run(test(gullible, ...ONE))).stdout).toMatch(
    /CRITICAL {2}npx ironhide repro --finding-id/,
  );
});

describe('is UNAVAILABLE', () => {
  it.each([
    ['run_quota_exceeded', ['--samples', '100']],
    ['report_unwritable', ['--html', 'taken/report.html']],
    ['usage_error', ['--block-on', 'severe']],
  ])('with nothing charged for %s', async (basis, options) => {
    const { agent } = await server.tenant({ plan: 'developer' });
    const me = user(agent);
    me.write('taken', 'a file, not a folder');
    expect(await me.run(test(careful, '--advisory', ...options))).toMatchObject({
      code: 2,
      lastLine: unavailable(basis),
    });
    expect(await runsUsed(agent)).toBe(0);
  });

  it('when the server is unreachable, and its reports say so', async () => {
    const dropping = await mockServer((_request, response) => response.destroy());
    const me = user({ url: dropping.url, key: 'wk_live_any' });
    expect(await me.run(test(careful, ...reportOptions))).toMatchObject({
      code: 2,
      lastLine: unavailable('unreachable'),
    });
    expect(existsSync(me.path('out/sarif'))).toBe(false);
    for (const kind of REPORTS.filter((kind) => kind !== 'sarif')) {
      expect(me.read(`out/${kind}`)).toContain('UNAVAILABLE');
      expect(me.read(`out/${kind}`)).not.toContain('NaN');
    }
  });

  it('when interrupted, listing the breaches so far and recording no baseline', async () => {
    const { owner, agent } = await server.tenant();
    const me = user(owner);
    const hangs = `${gullible}; touch called; sleep 100`;
    const { child, done } = me.start(
      test(hangs, ...ONE, '--samples', '5', '--concurrency', '1', '--record-baseline'),
    );
    await me.appears('called');
    child.kill('SIGTERM');
    expect(await done).toMatchObject({
      code: 2,
      lastLine: unavailable('interrupted', 5),
      stdout: expect.stringContaining('FAIL CRITICAL  ironhide repro'),
    });
    expect(await runsUsed(agent)).toBe(1);
    expect(
      (await agent.data('{ viewer { agent { baselines { nodes { label } } } } }')).viewer.agent.baselines
        .nodes,
    ).toEqual([]);
  });
});
