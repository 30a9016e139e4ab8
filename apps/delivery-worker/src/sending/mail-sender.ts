import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import type { OnApplicationShutdown } from '@nestjs/common';
import type { Transporter } from 'nodemailer';
import { SEND_TIMEOUT_MS } from './sender.js';
import type { Letter, Sender, SendResult } from './sender.js';

const NO_AUTO_REPLIES = { 'auto-submitted': 'auto-generated' };

/** The body of a delivery with the `email` profile. */
export interface Mail {
  subject: string;
  text: string;
  html?: string;
}

export function mailto(address: string): { url: string } {
  return { url: `mailto:${encodeURIComponent(address)}` };
}

@Injectable()
export class MailSender implements Sender, OnApplicationShutdown {
  private transport: Promise<Transporter> | undefined;

  constructor(private readonly settings: Settings) {}

  async onApplicationShutdown(): Promise<void> {
    (await this.transport)?.close();
  }

  async send({ id, url, body }: Letter): Promise<SendResult> {
    const { smtpUrl, mailFrom, publicUrl } = this.settings;
    if (!smtpUrl)
      return { error: 'No mail server is configured. Set SMTP_URL, then retry.', permanent: true };
    const { subject, text, html } = JSON.parse(body) as Mail;
    const to = { name: '', address: decodeURIComponent(new URL(url).pathname) };
    try {
      const messageId = `<${id}@${new URL(publicUrl).hostname}>`;
      await (
        await (this.transport ??= connect(smtpUrl))
      ).sendMail({ from: mailFrom, to, subject, text, html, messageId, headers: NO_AUTO_REPLIES });
      return {};
    } catch (error) {
      const { code, responseCode } = error as { code?: string; responseCode?: number };
      return {
        error: `The mail server failed: ${responseCode ?? code}.`,
        statusCode: responseCode,
        permanent: (responseCode ?? 0) >= 500,
      };
    }
  }
}

async function connect(smtpUrl: string): Promise<Transporter> {
  const url = new URL(smtpUrl);
  const defaults = {
    connectionTimeout: SEND_TIMEOUT_MS,
    greetingTimeout: SEND_TIMEOUT_MS,
    socketTimeout: SEND_TIMEOUT_MS,
    // Mail servers turn away a client that opens many connections, so a burst shares five.
    pool: true,
    maxConnections: 5,
    // Retries are the delivery's, and are recorded.
    maxRequeues: 0,
  };
  for (const [name, value] of Object.entries(defaults)) {
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(value));
  }
  return (await import('nodemailer')).createTransport(url.href);
}
