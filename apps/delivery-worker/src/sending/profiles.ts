import type { ProfileName, ProjectSettings } from '@countersign/contracts';
import { signatures } from '@countersign/crypto';
import type { SignedMessage } from '@countersign/crypto';

export interface Signing extends SignedMessage {
  eventType: string;
  /** The current secret first; during a rotation, the previous one too. */
  secrets: [string, ...string[]];
  form: ProjectSettings['signature_form'];
}

export interface Profile {
  channel: 'http' | 'smtp';
  /** Seconds to wait after each failed attempt. */
  delays: number[];
  /** Each wait grows by a random share of up to this. */
  jitter: number;
  /** The project's `callback_hosts` apply. */
  restricted: boolean;
  /** Any reply but 2xx ends the delivery, and its body is not kept. */
  replyIsFinal?: true;
  sign?(signing: Signing): Record<string, string>;
}

const QUICK = { delays: [1, 5, 30, 120], jitter: 0.3 };

export const PROFILES: Record<ProfileName, Profile> = {
  webhook: {
    channel: 'http',
    ...QUICK,
    restricted: true,
    sign: ({ secrets, form, eventType, ...message }) => {
      const schemes = form === 'both' ? [signatures.standard, signatures.gatewerk] : [signatures[form]];
      // A receiver that needs one form alone compares the whole header, so it gets one entry.
      const signers = form === 'gatewerk' ? [secrets[0]] : secrets;
      return {
        'x-webhook-event': eventType,
        'x-webhook-id': message.id,
        'x-webhook-signature': signatures.body(secrets[0], message),
        'x-webhook-signature-v2': signatures.timestamped(secrets[0], message),
        'webhook-id': message.id,
        'webhook-timestamp': String(message.timestamp),
        'webhook-signature': signers
          .flatMap((secret) => schemes.map((scheme) => scheme(secret, message)))
          .join(' '),
      };
    },
  },
  'callback.v1': {
    channel: 'http',
    delays: [60, 300],
    jitter: 0,
    restricted: true,
    sign: (signing) => {
      const values = {
        'event-id': signing.id,
        timestamp: String(signing.timestamp),
        signature: signatures.callback(signing.secrets[0], signing),
      };
      return Object.fromEntries(
        ['x-hic', 'x-loopr'].flatMap((family) =>
          Object.entries(values).map(([name, value]) => [`${family}-${name}`, value]),
        ),
      );
    },
  },
  workflow: {
    channel: 'http',
    ...QUICK,
    restricted: true,
    replyIsFinal: true,
    sign: (signing) => ({
      'webhook-id': signing.id,
      'x-autopoetic-timestamp': String(signing.timestamp),
      'x-autopoetic-signature': signatures.workflow(signing.secrets[0], signing),
    }),
  },
  slack: { channel: 'http', ...QUICK, restricted: false },
  email: { channel: 'smtp', ...QUICK, restricted: false },
};
