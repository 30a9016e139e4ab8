// The hashes of RFC 9162, section 2.1.1.
import { hash } from 'node:crypto';

export const HASH_BYTES = 32;

const LEAF_PREFIX = Buffer.of(0);
// Reused by every call: the prefix 0x01, then the two children.
const nodeInput = Buffer.alloc(1 + 2 * HASH_BYTES, 1);

export function sha256(data: string | Uint8Array): Buffer {
  // Faster than asking for a buffer, which allocates outside Node's pool on each call.
  return Buffer.from(hash('sha256', data, 'binary'), 'binary');
}

export function emptyRoot(): Buffer {
  return sha256('');
}

/** Text is hashed as UTF-8. */
export function leafHash(entry: string | Uint8Array): Buffer {
  return sha256(typeof entry === 'string' ? `\0${entry}` : Buffer.concat([LEAF_PREFIX, entry]));
}

export function nodeHash(left: Uint8Array, right: Uint8Array): Buffer {
  assertHash(left);
  assertHash(right);
  nodeInput.set(left, 1);
  nodeInput.set(right, 1 + HASH_BYTES);
  return sha256(nodeInput);
}

export function isHash(value: Uint8Array): boolean {
  return value.length === HASH_BYTES;
}

export function assertHash(value: Uint8Array): void {
  if (!isHash(value)) throw new RangeError(`A hash has ${HASH_BYTES} bytes, not ${value.length}.`);
}

/** The root over adjacent complete subtrees, given largest first. */
export function joinSubtrees(hashes: readonly Buffer[]): Buffer {
  return hashes.length === 0 ? emptyRoot() : hashes.reduceRight((right, left) => nodeHash(left, right));
}
