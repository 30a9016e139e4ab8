import {
  agentNameSha256,
  isRefused,
  is,
  parseJson,
  refuse,
  workUnitName,
  YES_OR_NO,
} from '@countersign/contracts';
import type { CallbackWords, Refused, Rule, YesOrNo } from '@countersign/contracts';
import { sameSecret, signatures } from '@countersign/crypto';

const TOLERANCE_SECONDS = 300;

export interface SignedCallback {
  timestamp: string;
  signature: string;
  body: string;
}

export function unlessSigned(
  callback: SignedCallback,
  fingerprint: string | undefined,
  now: number,
): Refused | undefined {
  const timestamp = Number(callback.timestamp);
  // Decoding drops a byte-order mark, which the sender signed with the rest.
  const signed =
    fingerprint !== undefined &&
    [callback.body, `\uFEFF${callback.body}`].some((body) =>
      sameSecret(
        callback.signature.toLowerCase(),
        signatures.workflow(fingerprint, { id: '', timestamp, body }),
      ),
    );
  if (!signed) {
    return refuse(
      'unauthenticated',
      'invalid_signature',
      'X-Autopoetic-Signature must be the hex HMAC-SHA256 of X-Autopoetic-Timestamp, a newline and the raw body, ' +
        'keyed with the 32 bytes of SHA-256(passphrase).',
    );
  }
  if (Math.abs(now / 1000 - timestamp) <= TOLERANCE_SECONDS) return undefined;
  return refuse(
    'unauthenticated',
    'stale_signature',
    `X-Autopoetic-Timestamp must be Unix seconds within ${TOLERANCE_SECONDS} of now. Sign again, and check your clock.`,
  );
}

/** Nothing of the body outlives this call but three values, and those only if they are valid. */
export function readWords(body: string): CallbackWords {
  const json = parseJson(body.trim() || '{}');
  if (isRefused(json) || json.kind !== 'object') return { unreadable: true };
  const word = <T extends string>(name: string, rule: Rule): T | null | undefined => {
    const value = json.members.get(name)?.approximate;
    if (value == null) return undefined;
    return rule.accepts(value) ? (value as T) : null;
  };
  const agent = word('agent_name_sha256', agentNameSha256);
  return {
    answer: word<YesOrNo>('answer', is.oneOf(YES_OR_NO)),
    agent: agent && agent.toLowerCase(),
    name: word('work_unit_name', workUnitName),
  };
}
