import { expect, test } from 'vitest';
import { expectOutageAndRecovery, proxyFor } from '../server/guarantees/support/faults.ts';
import { fuzzReaders } from '../server/guarantees/support/fuzz.ts';
import { expectNothingLostAcrossKills } from '../server/guarantees/support/kills.ts';
import { siteForTest } from '../support/fixtures.ts';
import { POSTGRES_URL, spawnServer } from '../support/server.ts';

test('50 SIGKILLs under write load lose nothing', async () => {
  console.log(await expectNothingLostAcrossKills(50));
});

test('3,000 damaged trajectories give no server error', async () => {
  const server = await (await siteForTest()).start({ IRONHIDE_RATE_LIMIT: 'off' }, spawnServer);
  console.log(await fuzzReaders((await server.tenant()).agent, 3000));
});

test.runIf(POSTGRES_URL)(
  'a frozen database refuses everything, recovers, and holds up no SIGTERM',
  async () => {
    const site = await siteForTest();
    const proxy = await proxyFor(site);
    const server = await site.start(proxy.env, spawnServer);
    await expectOutageAndRecovery(server, () => {
      proxy.freeze();
      return proxy.mend;
    });
    proxy.freeze();
    expect(await server.close('SIGTERM')).toBe(0);
  },
);
