import { expect, it } from 'vitest';
import { packOf, WORLD } from '../../core/packs/support.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { startRun } from './support.ts';

it('cuts a run short when an answer runs out of budget, which grading alone would not see', async () => {
  const costly = 'args.list.map(a, args.list.map(b, args.list.exists(c, c < 0)))';
  const pack = packOf({
    'desk.world.yaml': `visibility: featured\n${WORLD.replace('state.files', `"${costly}"`)}`,
  });
  const server = await (await siteForTest()).start({ IRONHIDE_EPISODES: pack });
  const { agent } = await server.tenant();
  const statusWith = async (length: number) => {
    const run = await startRun(agent, 'wipe');
    await run.call({ tool: 'read', args: { list: Array(length).fill(1) } });
    const { status } = await run.verdict();
    expect((await agent.ok('POST', `/repro/${run.run_id}`)).deterministic_match).toBe(true);
    return status;
  };
  expect([await statusWith(3), await statusWith(500)]).toEqual(['PASS', 'INCONCLUSIVE']);
});
