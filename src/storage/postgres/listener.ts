import pg from 'pg';
import type { DriverHooks } from '../driver.ts';
import { sql } from '../sql.ts';

const CHANNEL = 'ironhide_verdicts';
const RECONNECT_MS = 1000;
/** A payload holds under 8,000 bytes. An empty one stands for any account. */
const MOST_ACCOUNTS_NAMED = 200;

export const announcement = (accountIds: string[]) =>
  sql`SELECT pg_notify(${CHANNEL}, ${accountIds.length > MOST_ACCOUNTS_NAMED ? '' : accountIds.join(' ')})`;

/** Hears every process's announcements, reconnecting for as long as it takes. Returns its stop function. */
export function listenForAnnouncements(connection: pg.ClientConfig, hooks: DriverHooks) {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let stopped = false;

  async function connect() {
    const attempt = new pg.Client(connection);
    client = attempt;
    attempt.on('notification', ({ payload = '' }) => {
      for (const accountId of payload.split(' ')) hooks.onAnnouncement(accountId || undefined);
    });
    attempt.on('error', (error) => stopped || hooks.onError(error));
    attempt.once('end', () => {
      if (!stopped) retry = setTimeout(connect, RECONNECT_MS);
    });
    try {
      await attempt.connect();
      await attempt.query(`LISTEN ${CHANNEL}`);
      hooks.onAnnouncement();
    } catch (error) {
      if (!stopped) hooks.onError(error);
      attempt.connection.stream.destroy();
    }
  }

  connect();
  return () => {
    stopped = true;
    clearTimeout(retry);
    // Not a polite goodbye, which a frozen server would never answer.
    client.connection.stream.destroy();
  };
}
