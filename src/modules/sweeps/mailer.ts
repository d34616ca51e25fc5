import type { Logger } from 'pino';
import { renderMail } from '../../core/reports/mail.ts';
import { type Micros, now, SECOND } from '../../lib/time.ts';
import type { Sweep } from '../../storage/generated/sqlite/client.ts';
import type { VerdictServices } from '../runs/verdicts.ts';
import { SEND_TIMEOUT_MS, sendMail } from './smtp.ts';
import { maskedReport } from './view.ts';

type MailServices = VerdictServices & {
  config: { smtpUrl: string | undefined; mailFrom: string; publicUrl: string | undefined };
  log: Logger;
  stopping: AbortSignal;
};

const MOST_AT_ONCE = 5;
/** With these pauses, about a day. */
const MOST_ATTEMPTS = 36;
const pauseAfter = (attempts: number): Micros => Math.min(2 ** (attempts - 1), 3600) * SECOND;
/** After this long, the mail of a process that died while sending it is due again. */
const CLAIM: Micros = 2 * SEND_TIMEOUT_MS * 1000;

/** Moves the mail's due time, unless another process has taken it since `sweep` was read. */
async function reschedule({ db }: MailServices, sweep: Sweep, dueAt: Micros | null, attempts: number) {
  const { id, mailDueAt, mailAttempts } = sweep;
  const [moved] = await db.writeUnscoped((models) =>
    models.sweep.updateManyAndReturn({
      where: { id, mailDueAt, mailAttempts },
      data: { mailDueAt: dueAt, mailAttempts: attempts },
    }),
  );
  return moved;
}

async function deliver(services: MailServices, smtpUrl: string, due: Sweep) {
  const { db, config, log, stopping } = services;
  const attempts = due.mailAttempts + 1;
  const sweep = await reschedule(services, due, now() + CLAIM, attempts);
  if (!sweep) return;
  let retryAt: Micros | null = null;
  try {
    const agent = await db.read((models) => models.agent.findUnique({ where: { id: sweep.agentId } }));
    if (agent?.contactEmail && !agent.deletedAt) {
      const mail = renderMail({
        ...(await maskedReport(services, sweep, agent.name)),
        serverUrl: config.publicUrl,
      });
      await sendMail(smtpUrl, { ...mail, from: config.mailFrom, to: agent.contactEmail }, stopping);
    }
  } catch (error) {
    if (attempts < MOST_ATTEMPTS) retryAt = now() + pauseAfter(attempts);
    // Not the message: it quotes the mail server, which may quote the login.
    const { name, code = name, responseCode } = error as Error & { code?: string; responseCode?: number };
    log.warn(
      { sweepId: sweep.id, attempts, code, responseCode },
      `The report-ready mail was not sent, and will ${retryAt ? 'be' : 'not be'} tried again`,
    );
  }
  await reschedule(services, sweep, retryAt, attempts);
}

async function deliverDue(services: MailServices, smtpUrl: string) {
  while (!services.stopping.aborted) {
    const due = await services.db.read((models) =>
      models.sweep.findMany({
        where: { mailDueAt: { lte: now() } },
        orderBy: { mailDueAt: 'asc' },
        take: MOST_AT_ONCE,
      }),
    );
    if (due.length === 0) return;
    const results = await Promise.allSettled(due.map((sweep) => deliver(services, smtpUrl, sweep)));
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }
}

/** Sends the report-ready mail of ended sweeps. What is owed is in the database, so any process may send it. */
export class Mailer {
  private sending: Promise<void> | null = null;

  constructor(private readonly services: MailServices) {}

  /** Never rejects. */
  async sendDue(): Promise<void> {
    const { services } = this;
    const { smtpUrl } = services.config;
    if (!smtpUrl) return;
    this.sending ??= deliverDue(services, smtpUrl)
      .catch((error) => services.log.warn({ err: error }, 'The mail that is due could not be read or marked'))
      .finally(() => {
        this.sending = null;
      });
    await this.sending;
  }

  async idle(): Promise<void> {
    await this.sending;
  }
}
