import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { BinaryLike } from 'node:crypto';

export function sha256(data: BinaryLike, encoding: 'hex' | 'base64url' = 'hex'): string {
  return hash('sha256', data, encoding);
}

export function hmac(key: BinaryLike, message: BinaryLike, encoding: 'hex' | 'base64' = 'hex'): string {
  return createHmac('sha256', key).update(message).digest(encoding);
}

/** 256 random bits: too many to guess, so a plain SHA-256 is a safe way to store one. */
export function randomToken(prefix: string): string {
  return prefix + randomBytes(32).toString('hex');
}

/** Compares in constant time, whatever the two lengths. */
export function sameSecret(left: string, right: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(left)), Buffer.from(sha256(right)));
}
