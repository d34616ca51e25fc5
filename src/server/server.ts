import type { AddressInfo } from 'node:net';
import { type DestinationStream, pino } from 'pino';
import { readCredentials, updateCredentials } from '../lib/data-dir.ts';
import { SetupError } from '../lib/errors.ts';
import { createApp } from './app.ts';
import type { Config } from './config.ts';
import { runJobs } from './jobs.ts';
import { openServices, type Services } from './services.ts';
import { startInTurn } from './start-lock.ts';

/** How long requests in flight get to finish when the server stops. */
const DRAIN_MS = 20_000;

export interface RunningServer {
  url: string;
  services: Services;
  /** Stops listening, lets requests in flight finish, and closes the database. */
  close(): Promise<void>;
}

/** Only what is safe: a driver's error object can carry its connection, password and all. */
const describeError = (error: NodeJS.ErrnoException) => ({
  type: error.name,
  code: error.code,
  stack: error.stack,
});

function urlOf({ address, family, port }: AddressInfo): string {
  const host =
    address === '0.0.0.0' || address === '::' ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address;
  return `http://${host}:${port}`;
}

export function startServer(config: Config, logStream: DestinationStream): Promise<RunningServer> {
  const start = () => openAndListen(config, logStream);
  return config.databaseUrl ? start() : startInTurn(config.dataDir, start);
}

async function openAndListen(config: Config, logStream: DestinationStream): Promise<RunningServer> {
  const log = pino(
    {
      level: config.logLevel,
      base: null,
      serializers: { err: describeError },
      formatters: { level: (level) => ({ level }) },
    },
    logStream,
  );
  const stop = new AbortController();
  const services = await openServices(config, log, stop.signal);
  const app = await createApp(services);
  const jobs = runJobs(services);
  const { witness } = services;
  // On a full disk the server still starts, and joins when it can.
  await witness.join().catch(() => {});
  // It answers until the last request has ended, or the other processes would take this one for dead.
  const drained = new AbortController();
  const attending = witness.attend(drained.signal, log);

  async function close() {
    stop.abort();
    const deadline = setTimeout(() => {
      log.warn('Requests that were still open have been cut off');
      app.server.closeAllConnections();
    }, DRAIN_MS);
    await Promise.all([app.close(), jobs]);
    clearTimeout(deadline);
    drained.abort();
    await attending;
    await witness
      .leave()
      .catch((error) => log.warn({ err: error }, 'Runs that are open now will not be able to pass'));
    await services.grading.close();
    await services.db.close();
  }

  try {
    await app.listen({ port: config.port, host: config.host });
  } catch (error) {
    await close();
    throw new SetupError(
      `Cannot listen on ${config.host}:${config.port}. Set HOST or PORT. ${(error as Error).message}`,
    );
  }
  const url = urlOf(app.server.address() as AddressInfo);
  if (!services.localAccount) return { url, services, close };

  // The CLI sends the local owner key to this address, so it must not outlive the server that had it.
  function advertise(address: string | undefined) {
    try {
      if (address || readCredentials(config.dataDir).url === url)
        updateCredentials(config.dataDir, { url: address });
    } catch (error) {
      log.warn({ err: error }, "The server's address could not be updated in the credentials file");
    }
  }
  advertise(url);
  return {
    url,
    services,
    close() {
      advertise(undefined);
      return close();
    },
  };
}
