import { randomBytes } from 'node:crypto';
import { hmac, sha256 } from './tokens.js';

export interface SignedMessage {
  id: string;
  /** Unix seconds. */
  timestamp: number;
  body: string;
}

export type SignatureScheme = (secret: string, message: SignedMessage) => string;

const SECRET_PREFIX = 'whsec_';

export function newSigningSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64');
}

/** What a workflow run keeps instead of its passphrase. It is the signing key, so it is a secret too. */
export function passphraseFingerprint(passphrase: string): string {
  return sha256(passphrase);
}

/** Each scheme gives the value of one header. Senders and verifiers share this table. */
export const signatures = {
  /** `x-webhook-signature` */
  body: (secret, { body }) => `sha256=${hmac(secret, body)}`,

  /** `x-webhook-signature-v2` */
  timestamped: (secret, { timestamp, body }) => `t=${timestamp},v1=${hmac(secret, `${timestamp}.${body}`)}`,

  /** An entry of `webhook-signature`, as the Standard Webhooks libraries check it. */
  standard: (secret, { id, timestamp, body }) => {
    const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
    return `v1,${hmac(key, `${id}.${timestamp}.${body}`, 'base64')}`;
  },

  /** An entry of `webhook-signature`, as Gatewerk documents it: newlines, and the key not decoded. */
  gatewerk: (secret, { id, timestamp, body }) =>
    `v1,${hmac(secret, `${id}\n${timestamp}\n${body}`, 'base64')}`,

  /** `x-hic-signature` and `x-loopr-signature` */
  callback: (secret, { timestamp, body }) => `v1=${hmac(secret, `${timestamp}.${body}`)}`,

  /** `x-autopoetic-signature`; the secret is the passphrase's fingerprint. */
  workflow: (fingerprint, { timestamp, body }) =>
    hmac(Buffer.from(fingerprint, 'hex'), `${timestamp}\n${body}`),
} satisfies Record<string, SignatureScheme>;
