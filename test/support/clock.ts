import { onTestFinished, vi } from 'vitest';

/** Stops the date at a time, for servers in this process too, until the test ends. Timers stay real. */
export function setClock(time) {
  vi.setSystemTime(new Date(time));
  onTestFinished(() => void vi.useRealTimers());
}
