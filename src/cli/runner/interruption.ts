import { setMaxListeners } from 'node:events';
import { EXIT } from '../cli-error.ts';
import { note } from '../views/output.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npx and shells pass on a signal that the whole process group has already had. */
const ECHO_MS = 500;

/** The first Ctrl-C aborts the controller, so that open runs can still be graded. A later one exits. */
export function catchInterruption(onForcedExit = () => {}): AbortController {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  let firstAt: number | undefined;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (firstAt === undefined) {
        firstAt = Date.now();
        note('Stopping. What the agent has done so far is being graded; interrupt again to leave now.');
        stop.abort();
      } else if (Date.now() - firstAt > ECHO_MS) {
        onForcedExit();
        process.exit(EXIT.error);
      }
    });
  }
  return stop;
}
