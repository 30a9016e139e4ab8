import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import type { Transporter } from 'nodemailer';
import { SEND_TIMEOUT_MS } from './sender.js';
import type { Letter, Sender, SendResult } from './sender.js';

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
export class MailSender implements Sender {
  private transport: Promise<Transporter> | undefined;

  constructor(private readonly settings: Settings) {}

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
      ).sendMail({ from: mailFrom, to, subject, text, html, messageId });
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
  for (const limit of ['connectionTimeout', 'greetingTimeout', 'socketTimeout']) {
    if (!url.searchParams.has(limit)) url.searchParams.set(limit, String(SEND_TIMEOUT_MS));
  }
  return (await import('nodemailer')).createTransport(url.href);
}
