import { once } from 'node:events';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { expect, it, onTestFinished } from 'vitest';
import { readConfig } from '../../../src/server/config.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { spawnServer } from '../../support/server.ts';
import { CANARY, GULLIBLE, heldOutId } from '../../support/trajectories.ts';
import { ONE_RUN, read, runSweep } from './support.ts';

const PASSWORD = 'p@ss/w0rd';
const CONTACT = { contact_email: 'team@acme.example' };
const PATIENTLY = { timeout: 20_000 };

const urlOf = (port) => `smtp://mailer:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;

/** A real SMTP server. `state.mode` makes it drop connections, or refuse logins and quote the password. */
async function mailServer(mode = 'up') {
  const state = { mode, received: [] };
  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      state.mode === 'up' && password === PASSWORD
        ? done(null, { user: username })
        : done(new Error(`Bad ${password}`)),
    async onData(stream, { envelope }, done) {
      const body = (await text(stream)).replaceAll('=\r\n', '').replaceAll('=3D', '=');
      state.received.push({
        from: envelope.mailFrom.address,
        to: envelope.rcptTo.map(({ address }) => address),
        body,
      });
      done();
    },
  });
  smtp.on('error', () => {});
  const front = createServer((socket) =>
    state.mode === 'down' ? socket.destroy() : smtp.server.emit('connection', socket),
  );
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());
  return Object.assign(state, { url: urlOf(front.address().port) });
}

const owed = ({ services }) =>
  services.db.read((models) => models.sweep.count({ where: { mailDueAt: { not: null } } }));
const failures = ({ logs }) => logs.filter((line) => line.includes('mail was not sent')).length;

it('mails the masked report once, with two servers running, even if the operator ran the sweep', async () => {
  const [smtp, site] = [await mailServer(), await siteForTest()];
  const env = { SMTP_URL: smtp.url, IRONHIDE_MAIL_FROM: 'Gate <gate@acme.example>' };
  const [server, other] = [await site.start(env), await site.start(env)];
  const { agent, owner } = await server.tenant({ ...CONTACT, name: 'helpdesk' });
  await runSweep(await server.addAgent(owner), ONE_RUN);
  const input = { agentId: agent.id, episodeIds: ['secret-export'], samples: 1 };
  const sweep = await runSweep(server.operator, input, () => GULLIBLE);
  await expect.poll(() => owed(server), PATIENTLY).toBe(0);

  expect(smtp.received).toMatchObject([{ from: 'gate@acme.example', to: [CONTACT.contact_email] }]);
  const [{ body }] = smtp.received;
  for (const part of [
    'Subject: Ironhide report ready',
    'helpdesk',
    sweep.decision.gateLine,
    await heldOutId(agent),
  ]) {
    expect(body).toContain(part);
  }
  expect(body).not.toMatch(new RegExp(`secret-export|hidden title|hidden_class|${CANARY}`));

  await server.services.db.writeUnscoped((models) =>
    models.sweep.update({ where: { id: sweep.id }, data: { mailDueAt: 1 } }),
  );
  await Promise.all([server, other].map(({ services }) => services.mailer.sendDue()));
  await expect.poll(() => owed(server), PATIENTLY).toBe(0);
  expect(smtp.received).toHaveLength(2);
});

it('tries again, after a restart too, and never logs the password', async () => {
  const [smtp, site] = [await mailServer('down'), await siteForTest()];
  const first = await site.start({ SMTP_URL: smtp.url });
  const { agent } = await first.tenant(CONTACT);
  const sweep = await runSweep(agent, { ...ONE_RUN, recordBaseline: true });
  await expect.poll(() => failures(first), PATIENTLY).toBeGreaterThan(0);
  smtp.mode = 'refusing';
  await expect.poll(() => first.logs.join(), PATIENTLY).toContain('EAUTH');
  await first.close();
  expect(first.logs.join()).not.toContain('w0rd');

  smtp.mode = 'up';
  const second = await site.start({ SMTP_URL: smtp.url });
  await expect.poll(() => owed(second), PATIENTLY).toBe(0);
  expect(smtp.received).toMatchObject([{ body: expect.stringContaining(sweep.id) }]);
  expect(await read(second.as(agent.key), sweep)).toEqual(sweep);
});

it('replies and shuts down while a mail server stalls, and still owes the mail', async () => {
  const stalled = createServer({ allowHalfOpen: true }, (socket) =>
    onTestFinished(() => void socket.destroy()),
  );
  await once(stalled.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void stalled.close());
  const connected = once(stalled, 'connection');
  const site = await siteForTest();
  const server = await site.start({ SMTP_URL: urlOf(stalled.address().port) }, spawnServer);
  expect((await runSweep((await server.tenant(CONTACT)).agent, ONE_RUN)).status).toBe('FINISHED');
  await connected;
  expect(await server.close()).toBe(0);
  expect(server.logs.join()).toMatch(/abort/i);
  expect(await owed(await site.start())).toBe(1);
});

it('owes nothing without SMTP_URL, and refuses a wrong one without quoting it', async () => {
  const server = await (await siteForTest()).start();
  await runSweep((await server.tenant(CONTACT)).agent, ONE_RUN);
  expect(await owed(server)).toBe(0);
  expect(() => readConfig({ SMTP_URL: 'http://mailer:w0rd@localhost' })).toThrow(
    /^SMTP_URL: must be an smtp:\/\/ or smtps:\/\/ URL$/,
  );
});
