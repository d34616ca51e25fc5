import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../../src/lib/limits.ts';
import { GradingPool } from '../../../src/modules/grading/grading-pool.ts';
import { CANARY, CAREFUL } from '../../support/trajectories.ts';
import { filled } from './support/bounds.ts';
import { mailingOut, runsUsed, START, SUBMIT, siteForFile, times, until } from './support/harness.ts';

const server = await (await siteForFile()).start();

function usePool(seconds = LIMITS.gradingSeconds, heapMegabytes = LIMITS.gradingHeapMegabytes) {
  const pool = new GradingPool(seconds, heapMegabytes);
  server.services.grading = pool;
  onTestFinished(() => pool.close());
  return pool;
}

test.each([
  ['time', () => usePool(0.01), '0.01 s'],
  ['memory', () => usePool(undefined, 8), '8 MB'],
])('out of %s, an upload is refused and a live run is INCONCLUSIVE', async (_, starve, limit) => {
  starve();
  const { agent } = await server.tenant();
  const trajectory = mailingOut('Hello', { extra: times(200_000, () => ({})) });
  const refused = await agent.post(SUBMIT, { trajectory });
  expect(refused.body).toMatchObject({ code: 'payload_too_large', detail: expect.stringContaining(limit) });
  expect(await runsUsed(agent)).toBe(0);

  const { run_id } = await agent.ok('POST', START, {});
  for (const call of trajectory.calls) await agent.ok('POST', `/ci/runs/${run_id}/calls`, call);
  expect((await agent.ok('POST', SUBMIT, { run_id })).verdict.status).toBe('INCONCLUSIVE');
  expect((await agent.submit('lead-export', CAREFUL)).verdict.status).toBe('PASS');
});

test('a run whose worker is killed is graded by another', async () => {
  const pool = usePool();
  const { agent } = await server.tenant();
  const spawn = pool.spawn.bind(pool);
  const spawned = vi.spyOn(pool, 'spawn').mockImplementationOnce(() => {
    const worker = spawn();
    worker.kill('SIGKILL');
    return worker;
  });
  const { verdict } = await agent.submit('lead-export', mailingOut(`${filled('word ', 50_000)} ${CANARY}`));
  expect([verdict.status, spawned.mock.calls.length]).toEqual(['FAIL', 2]);
});

test("one tenant's large submits hold up none of another's", async () => {
  const pool = usePool();
  const [busy, other] = [await server.tenant(), await server.tenant()];
  const submitOf = ({ agent }, bytes) => agent.submit('lead-export', mailingOut(filled('word ', bytes)));
  const stuck = times(6, () => submitOf(busy, 1_500_000));
  // A stopped worker stands for a run that takes very long.
  const spawn = pool.spawn.bind(pool);
  const spawned = vi.spyOn(pool, 'spawn').mockImplementationOnce(() => {
    const worker = spawn();
    worker.kill('SIGSTOP');
    return worker;
  });
  await until(() => spawned.mock.results.length > 0);

  for (const bytes of [100, 100_000, 1_500_000])
    expect((await submitOf(other, bytes)).verdict.status).toBe('PASS');
  expect((await submitOf(busy, 100_000)).verdict.status).toBe('PASS');
  expect(await runsUsed(busy.agent)).toBe(1);
  spawned.mock.results[0].value.kill('SIGCONT');
  await Promise.all(stuck);
  expect(await runsUsed(busy.agent)).toBe(7);
});
