import { passphraseFingerprint, sameSecret, signatures } from '../shared.js';
import type { SignedMessage } from '../shared.js';
import type { Payload } from '../reviews/types.js';
import { parseJson } from '../transport/json.js';

export interface SignedRequest {
  /** The bytes as they arrived, before any JSON middleware. */
  body: string | Uint8Array;
  headers: { get(name: string): string | null } | Record<string, string | string[] | undefined>;
}

export interface VerifyOptions {
  /** How far the signed time may be from now: 300 by default. */
  toleranceSeconds?: number;
}

export class SignatureError extends Error {
  override readonly name = 'SignatureError';
}

export interface WebhookEvent extends Payload {
  type: string;
  review_id?: string;
  chain_run_id?: string;
  /** Act only when this is true. */
  authorized?: boolean;
  approved_value?: Payload;
}

export interface CallbackEvent extends Payload {
  type: 'review.resolved' | 'review.expired';
  event_id: string;
  review_id: string;
  outcome: 'approved' | 'rejected' | null;
  output: Payload;
}

export interface WorkflowCall {
  instance_uuid: string;
  project_uuid: string;
  template_name: string;
  step_id: string;
  callback_url: string;
  payload: Payload;
}

interface Scheme {
  header: string;
  /** Where the signed time is. A scheme without one cannot tell a replay. */
  time?: string;
  /** Every value that would be right. */
  sign: (secret: string, message: SignedMessage) => string[];
}

const SCHEMES = {
  standard: {
    header: 'webhook-signature',
    time: 'webhook-timestamp',
    sign: (secret, message) => [signatures.standard(secret, message), signatures.gatewerk(secret, message)],
  },
  timestamped: {
    header: 'x-webhook-signature-v2',
    time: 'x-webhook-signature-v2',
    sign: (secret, message) => [signatures.timestamped(secret, message)],
  },
  body: { header: 'x-webhook-signature', sign: (secret, message) => [signatures.body(secret, message)] },
  callback: {
    header: 'x-hic-signature',
    time: 'x-hic-timestamp',
    sign: (secret, message) => [signatures.callback(secret, message)],
  },
  workflow: {
    header: 'x-autopoetic-signature',
    time: 'x-autopoetic-timestamp',
    sign: (passphrase, message) => [signatures.workflow(passphraseFingerprint(passphrase), message)],
  },
} satisfies Record<string, Scheme>;

/** An `/api/v1` webhook, with the project's secret. Deduplicate by the `webhook-id` header. */
export function verifyWebhook(
  request: SignedRequest,
  secret: string,
  options: VerifyOptions & { scheme?: 'standard' | 'timestamped' | 'body' } = {},
): WebhookEvent {
  // Anything shorter could decode to an empty key, with which anyone can sign.
  if (!/^whsec_[A-Za-z0-9+/]{16}/.test(secret)) {
    throw new TypeError('The webhook secret starts with whsec_. Read it with `countersign keys secret`.');
  }
  return verify(SCHEMES[options.scheme ?? 'standard'], request, secret, options) as WebhookEvent;
}

/** A `/v1` callback, with the `callback_signing_secret` of the key that created the review. */
export function verifyCallback(
  request: SignedRequest,
  secret: string,
  options: VerifyOptions = {},
): CallbackEvent {
  return verify(SCHEMES.callback, request, secret, options) as CallbackEvent;
}

/** A workflow's call to your service, with the run's passphrase. */
export function verifyWorkflowCall(
  request: SignedRequest,
  passphrase: string,
  options: VerifyOptions = {},
): WorkflowCall {
  return verify(SCHEMES.workflow, request, passphrase, options) as WorkflowCall;
}

function verify(
  scheme: Scheme,
  { body: raw, headers }: SignedRequest,
  secret: string,
  { toleranceSeconds = 300 }: VerifyOptions,
): unknown {
  if (!secret) throw new TypeError('The secret is missing.');
  if (typeof raw !== 'string' && !ArrayBuffer.isView(raw)) {
    throw new TypeError('Pass the raw body, as text or bytes. Parsed JSON cannot be verified.');
  }
  const body = typeof raw === 'string' ? raw : new TextDecoder().decode(raw);
  const presented = header(headers, scheme.header).split(' ');
  if (!presented[0]) throw new SignatureError(`The ${scheme.header} header is missing.`);
  const timestamp = Number(scheme.time && /^(?:t=)?(\d+)(?:,|$)/.exec(header(headers, scheme.time))?.[1]);
  const expected = scheme.sign(secret, { id: header(headers, 'webhook-id'), timestamp, body });
  if (!expected.some((right) => presented.some((given) => sameSecret(given, right)))) {
    throw new SignatureError('The signature does not match. Check the secret, and pass the body unchanged.');
  }
  if (scheme.time && !(Math.abs(Date.now() / 1000 - timestamp) <= toleranceSeconds)) {
    throw new SignatureError(
      `The signed time is over ${toleranceSeconds} s from now: a replay, or a wrong clock.`,
    );
  }
  return parseJson(body);
}

function header(headers: SignedRequest['headers'], name: string): string {
  if (typeof headers.get === 'function') return headers.get(name) ?? '';
  const value = Object.entries(headers as Record<string, string | string[] | undefined>).find(
    ([other]) => other.toLowerCase() === name,
  )?.[1];
  return [value ?? []].flat().join(' ');
}
