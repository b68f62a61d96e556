import { Mutex } from 'async-mutex';
import { createTransport } from 'nodemailer';

/**
 * @typedef {{ to: string, template: string, attempts: number }} Mail
 */

const transport = createTransport(process.env.SMTP_URL);
const pending = [];
const lock = new Mutex();

export function enqueue(mail) {
  pending.push(mail);
}

export async function flush() {
  await lock.runExclusive(sendNext);
}

// Mail leaves in the order in which it was queued.
async function sendNext() {
  const mail = pending[0];
  if (!mail) return;
  await transport.sendMail({ to: mail.to, subject: mail.template });
  pending.shift();
}
