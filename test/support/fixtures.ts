import { afterAll, onTestFinished } from 'vitest';
import { createStore, serve } from './server.ts';

/** A store and the servers opened on it, all cleaned up by `cleanUpWith`. */
async function site(cleanUpWith, options) {
  const store = await createStore(options);
  const running = new Set();
  cleanUpWith(async () => {
    await Promise.all([...running].map((server) => server.close()));
    await store.destroy();
  });
  return {
    ...store,
    /** Pass `spawnServer` as `how` for a process of its own. */
    async start(env = {}, how = serve) {
      const server = await how({ ...store.env, ...env });
      const { close } = server;
      server.close = (signal) => (running.delete(server) ? close(signal) : undefined);
      running.add(server);
      return server;
    },
  };
}

/** For use inside a test. */
export const siteForTest = (options) => site(onTestFinished, options);

/** For use at the top of a file: `const server = await serverForFile()`. */
export const serverForFile = async (env) => (await site(afterAll)).start(env);
