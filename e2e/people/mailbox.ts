import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { eventually, freePort } from '@countersign/testing';
import PostalMime from 'postal-mime';
import type { Email } from 'postal-mime';
import { SMTPServer } from 'smtp-server';

export type Received = Email & { recipients: string[]; raw: string };

/** A real SMTP server on loopback, for the whole test file. */
export async function mailbox() {
  const mails: Received[] = [];
  /** The reply codes that an address gets, before it is accepted. */
  const refusals = new Map<string, number[]>();
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onRcptTo({ address }, _session, done) {
      const responseCode = refusals.get(address)?.shift();
      done(responseCode ? Object.assign(new Error('Refused'), { responseCode }) : null);
    },
    onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      buffer(stream).then(async (raw) => {
        mails.push({ ...(await PostalMime.parse(raw)), recipients, raw: String(raw) });
        done();
      }, done);
    },
  });
  // A worker that is killed resets its connections.
  server.on('error', () => undefined);
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  afterAll(() => new Promise<void>((resolve) => server.close(resolve)));

  const to = (address: string, subject = '') =>
    mails.filter((mail) => mail.recipients.includes(address) && mail.subject?.includes(subject));
  return {
    url: `smtp://127.0.0.1:${port}`,
    refusals,
    to,
    /** Waits for the nth such mail, counted from 1. */
    got: (address: string, subject = '', nth = 1) =>
      eventually(() => {
        const mail = to(address, subject)[nth - 1];
        if (!mail) throw new Error(`Waiting for mail ${nth} to ${address} about "${subject}"`);
        return mail;
      }),
  };
}

export const linkIn = ({ text }: Received) => /^http\S+$/m.exec(text!)![0];
