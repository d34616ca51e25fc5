import { dataDirOf, readCredentials, updateCredentials } from '../../lib/data-dir.ts';
import { readConfig } from '../../server/config.ts';
import { startServer } from '../../server/server.ts';

/** The embedded server, on the usual data folder, so that `ironhide serve` finds the demo's runs. */
export async function withOwnServer<Result>(work: () => Promise<Result>): Promise<Result> {
  const dataDir = dataDirOf(process.env);
  const { url: usualUrl } = readCredentials(dataDir);
  const config = readConfig({ ...process.env, HOST: '127.0.0.1', PORT: '0', DATABASE_URL: '' });
  const server = await startServer(config, { write() {} });
  try {
    return await work();
  } finally {
    await server.close();
    // Some other program may be given this port next, and must not be sent the keys.
    if (readCredentials(dataDir).url === server.url) updateCredentials(dataDir, { url: usualUrl });
  }
}
