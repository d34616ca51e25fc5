import { Socket } from 'node:net';

export const SEND_TIMEOUT_MS = 60_000;

interface Mail {
  from: string;
  to: string;
  subject: string;
  text: string;
}

/** Gives up after the timeout, or as soon as `stopping` aborts. */
export async function sendMail(url: string, { to, ...mail }: Mail, stopping: AbortSignal): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), SEND_TIMEOUT_MS);
  const signal = AbortSignal.any([stopping, limit.signal]);
  // Nodemailer closes politely, which would let a stalled mail server keep the process alive.
  const socket = new Socket();
  try {
    // As an object, the address is never parsed into a list of them.
    await createTransport({ url, socket }).sendMail({ ...mail, to: { name: '', address: to }, signal });
  } finally {
    clearTimeout(timer);
    socket.destroy();
  }
}
