import { refuse } from '@countersign/contracts';
import type { LinkEvent, Refused } from '@countersign/contracts';
import type { Link } from './link.js';

const MINUTE_MS = 60_000;
const TRIES = 5;
const MAX_CODES = 20;
export const CODE_MS = 10 * MINUTE_MS;
export const PASS_MS = 60 * MINUTE_MS;

export function unlessMaySendCode(link: Link, now: number): Refused | undefined {
  if (!link.requireCode) return refuse('conflict', 'code_not_needed', 'This link needs no code.');
  if (link.codesSent >= MAX_CODES) {
    const message = `This link has sent its ${MAX_CODES} codes. Ask the sender for a new link.`;
    return refuse('forbidden', 'too_many_codes', message);
  }
  if (now < (link.codeSentAt ?? 0) + MINUTE_MS) {
    const message = 'A code was sent less than a minute ago. Check your mail, or wait before asking again.';
    return unlessUnlocked(link, now) ?? refuse('rate_limited', 'code_just_sent', message);
  }
  return unlessUnlocked(link, now);
}

export function unlessMayTryCode(link: Link, now: number): Refused | undefined {
  if (link.code && now < link.code.expiresAt) return undefined;
  const message = 'There is no code waiting, or it has expired. Ask for a new one.';
  return unlessUnlocked(link, now) ?? refuse('invalid', 'code_expired', message, 'code');
}

/** Each lock-out lasts twice as long as the last, which leaves a month's link about 60 guesses in a million. */
export function codeRefused({ wrongCodes }: Link, now: number): LinkEvent {
  const lockOuts = (wrongCodes + 1) / TRIES;
  const lockedUntil = Number.isInteger(lockOuts) ? now + 15 * MINUTE_MS * 2 ** (lockOuts - 1) : undefined;
  return { type: 'link.code_refused', lockedUntil };
}

/** What to say once a wrong code has been recorded. */
export function wrongCode(link: Link, now: number): Refused {
  const message = `That code is wrong. Tries left: ${TRIES - (link.wrongCodes % TRIES)}.`;
  return unlessUnlocked(link, now) ?? refuse('invalid', 'wrong_code', message, 'code');
}

export function isAdmitted({ requireCode, pass }: Link, passId: string | undefined, now: number): boolean {
  return !requireCode || (pass !== undefined && pass.id === passId && now < pass.expiresAt);
}

function unlessUnlocked({ lockedUntil = 0 }: Link, now: number): Refused | undefined {
  if (now >= lockedUntil) return undefined;
  const minutes = Math.ceil((lockedUntil - now) / MINUTE_MS);
  return refuse('rate_limited', 'link_locked', `Too many wrong codes. Ask for a new one in ${minutes} min.`);
}
