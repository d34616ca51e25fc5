import { destination } from 'pino';
import { readConfig } from '../config.ts';
import { credentialsFile } from '../data-dir.ts';
import { startServer } from '../server.ts';

export async function serve(): Promise<void> {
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
  const { url, services, close } = await startServer(config, logStream);

  const keys = services.localAccount && credentialsFile(config.dataDir);
  const ready = `Ironhide is ready at ${url}, with GraphiQL at ${url}/graphql`;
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

  await new Promise((resolve) => {
    process.once('SIGTERM', resolve).once('SIGINT', resolve);
  });
  services.log.info('Draining');
  await close();
}
