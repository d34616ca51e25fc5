import { setFlagsFromString } from 'node:v8';
import { destination } from 'pino';
import { credentialsFile } from '../../lib/data-dir.ts';
import { ApiError } from '../../lib/errors.ts';
import { readConfig } from '../../server/config.ts';
import { startServer } from '../../server/server.ts';
import { asSetupError } from './setup-error.ts';

const V8_FLAGS = [
  // On a large machine, garbage would grow to four times the live heap.
  '--heap-growing-percent=80',
  // V8 mistakes the objects of a batch of requests for long-lived ones, and then collects them the slow way.
  '--no-allocation-site-pretenuring',
  // Optimising Prisma's query compiler takes memory, and no hot path uses it.
  '--no-wasm-dynamic-tiering',
  '--no-wasm-tier-up',
];

/** What a client would be told hides the cause, which is the one thing that an operator needs. */
function explainStorageFailure(error: unknown): never {
  throw error instanceof ApiError && error.cause
    ? asSetupError('Cannot use the database', error.cause)
    : error;
}

export async function serve(): Promise<void> {
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
  const config = readConfig(process.env);
  // Buffered, and bounded, so that a slow reader of the log never holds up a request.
  const logStream = destination({
    dest: 1,
    sync: false,
    minLength: 8192,
    periodicFlush: 200,
    maxLength: 8 * 1024 * 1024,
  });
  logStream.on('error', () => {});
  const { url, services, close } = await startServer(config, logStream).catch(explainStorageFailure);
  // Listening starts before anyone is told that the server is ready. It goes on during the drain, because
  // one Ctrl-C can arrive twice: from the terminal, and passed on by npm.
  const stopRequested = new Promise((resolve) => {
    process.on('SIGTERM', resolve).on('SIGINT', resolve);
  });

  const keys = services.localAccount && credentialsFile(config.dataDir);
  const ready = `Ironhide is ready at ${url}, with the console there and GraphiQL at ${url}/graphql`;
  if (process.stdout.isTTY) {
    console.log(
      keys ? `${ready}\nYour keys are in ${keys}\nFor a first verdict, run: npx ironhide demo` : ready,
    );
  } else {
    logStream.write(
      `${JSON.stringify({ level: 'info', time: Date.now(), msg: ready, url, keys: keys ?? undefined })}\n`,
    );
    logStream.flush();
  }

  await stopRequested;
  services.log.info('Draining');
  await close();
}
