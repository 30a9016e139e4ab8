/**
 * A checkpoint is a C2SP signed note in the tlog-checkpoint layout. It is UTF-8, and each line ends in LF:
 *
 *     <origin>             the log's name: 1 to 255 printable ASCII characters, without space or +
 *     <size>               decimal, with no leading zero
 *     <root>               32 bytes in padded base64
 *     time <time>          UTC, as 2027-01-31T09:30:00.000Z
 *                          an empty line
 *     — <origin> <proof>   after an em dash: base64 of a 4-byte key id and a 64-byte Ed25519 signature
 *
 * The signature covers the first four lines with their LFs. The key id is the start of
 * SHA-256(origin, 0x0A, 0x01, the 32-byte public key). Other signature lines, such as a witness's, may follow.
 */
import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { isHash, sha256 } from './hashing.js';
import type { TreeHead } from './proofs.js';
import { isCount } from './subtrees.js';

export interface Checkpoint extends TreeHead {
  origin: string;
  /** Milliseconds since 1970. */
  time: number;
}

export interface CheckpointKey {
  privateKey: KeyObject;
  /** The 32 raw bytes. */
  publicKey: Buffer;
}

type Refusal = { refused: 'malformed' | 'other_key' | 'bad_signature'; message: string };
export type CheckpointResult = { checkpoint: Checkpoint } | Refusal;

const KEY_BYTES = 32;
const KEY_ID_BYTES = 4;
const ED25519 = Buffer.of(1);
// RFC 8410: what comes before the seed in an Ed25519 private key.
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');
const MAX_CHARACTERS = 16_384;
const ORIGIN = /^[!-*,-~]{1,255}$/;
const SIGNATURE_LINE = /^— (\S+) (\S+)$/;

export function checkpointKey(seed: Uint8Array): CheckpointKey {
  if (seed.length !== KEY_BYTES) throw new RangeError(`A seed has ${KEY_BYTES} bytes, not ${seed.length}.`);
  const privateKey = createPrivateKey({
    key: Buffer.concat([PKCS8_PREFIX, seed]),
    format: 'der',
    type: 'pkcs8',
  });
  const publicKey = createPublicKey(privateKey).export({ format: 'der', type: 'spki' }).subarray(-KEY_BYTES);
  return { privateKey, publicKey };
}

/** For people to compare: `sha256:` and the hex digest of the raw public key. */
export function keyFingerprint(publicKey: Uint8Array): string {
  return `sha256:${sha256(publicKey).toString('hex')}`;
}

/** The public key as signed-note tools take it. */
export function verifierKey(origin: string, publicKey: Uint8Array): string {
  const key = Buffer.concat([ED25519, publicKey]).toString('base64');
  return `${origin}+${keyId(origin, publicKey).toString('hex')}+${key}`;
}

export function signCheckpoint(checkpoint: Checkpoint, key: CheckpointKey): string {
  const fault = faultIn(checkpoint);
  if (fault) throw new RangeError(fault);
  const text = signedText(checkpoint);
  const proof = Buffer.concat([
    keyId(checkpoint.origin, key.publicKey),
    sign(null, Buffer.from(text), key.privateKey),
  ]);
  return `${text}\n— ${checkpoint.origin} ${proof.toString('base64')}\n`;
}

/** Checks the signature only. The caller must still compare `origin` with the log that it expects. */
export function verifyCheckpoint(text: string, publicKey: Uint8Array): CheckpointResult {
  if (publicKey.length !== KEY_BYTES)
    return malformed(`A public key has ${KEY_BYTES} bytes, not ${publicKey.length}.`);
  const note = parse(text);
  if ('refused' in note) return note;

  const { checkpoint, proofs } = note;
  const id = keyId(checkpoint.origin, publicKey);
  const signature = proofs
    .find((proof) => id.equals(proof.subarray(0, KEY_ID_BYTES)))
    ?.subarray(KEY_ID_BYTES);
  if (!signature) {
    return {
      refused: 'other_key',
      message: `The checkpoint is not signed by the key ${keyFingerprint(publicKey)}.`,
    };
  }
  return isSigned(signedText(checkpoint), signature, publicKey)
    ? { checkpoint }
    : { refused: 'bad_signature', message: 'The checkpoint was changed after it was signed.' };
}

/** What a checkpoint claims, before anything is known about who signed it. */
export function readUnverifiedCheckpoint(text: string): CheckpointResult {
  const note = parse(text);
  return 'refused' in note ? note : { checkpoint: note.checkpoint };
}

/** Signs the digest of a whole export, which also covers what the tree does not: which content came with it. */
export function sealExport(digest: Buffer, key: CheckpointKey): string {
  return sign(null, Buffer.from(sealedText(digest)), key.privateKey).toString('base64');
}

export function verifyExportSeal(digest: Buffer, seal: string, publicKey: Uint8Array): boolean {
  const signature = Buffer.from(seal, 'base64');
  return signature.toString('base64') === seal && isSigned(sealedText(digest), signature, publicKey);
}

// An origin has no space, so a seal can never pass for a checkpoint's signature.
function sealedText(digest: Buffer): string {
  return `countersign export ${digest.toString('hex')}`;
}

function isSigned(text: string, signature: Buffer, publicKey: Uint8Array): boolean {
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(publicKey).toString('base64url') };
  return verify(null, Buffer.from(text), { key: jwk, format: 'jwk' }, signature);
}

function parse(text: string): { checkpoint: Checkpoint; proofs: Buffer[] } | Refusal {
  if (text.length > MAX_CHARACTERS)
    return malformed(`A checkpoint has at most ${MAX_CHARACTERS} characters.`);
  // Auditors keep these in files and emails: a byte-order mark, CRLF, indents and blank lines are not changes.
  const lines = text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean);
  const [origin = '', size = '', root = '', time = '', ...signatures] = lines;
  if (signatures.length === 0)
    return malformed('A checkpoint needs an origin, a size, a root, a time and a signature.');

  const checkpoint = {
    origin,
    size: Number(size),
    root: Buffer.from(root, 'base64'),
    time: Date.parse(time.slice('time '.length)),
  };
  const fault = faultIn(checkpoint);
  if (fault) return malformed(fault);
  // Number, Buffer and Date all forgive other spellings, and only one was signed.
  const misspelt = signedText(checkpoint)
    .split('\n', 4)
    .findIndex((line, at) => line !== lines[at]);
  if (misspelt >= 0) return malformed(`Line ${misspelt + 1} of the checkpoint is not in its exact form.`);

  const proofs: Buffer[] = [];
  for (const line of signatures) {
    const [, name, encoded = ''] = SIGNATURE_LINE.exec(line) ?? [];
    const proof = Buffer.from(encoded, 'base64');
    if (!name || proof.toString('base64') !== encoded) {
      return malformed('A signature line is an em dash (—, saved as UTF-8), a name and base64.');
    }
    if (name === origin) proofs.push(proof);
  }
  return { checkpoint, proofs };
}

function faultIn({ origin, size, root, time }: Checkpoint): string | undefined {
  if (!ORIGIN.test(origin))
    return "A checkpoint's origin is 1 to 255 printable ASCII characters, without space or +.";
  if (!isCount(size)) return "A checkpoint's size is a whole number.";
  if (!isHash(root)) return "A checkpoint's root is 32 bytes.";
  if (!isCount(time) || time >= Date.UTC(10_000, 0))
    return "A checkpoint's time is a date from 1970 to 9999.";
  return undefined;
}

function signedText({ origin, size, root, time }: Checkpoint): string {
  return `${origin}\n${size}\n${root.toString('base64')}\ntime ${new Date(time).toISOString()}\n`;
}

function keyId(origin: string, publicKey: Uint8Array): Buffer {
  return sha256(Buffer.concat([Buffer.from(`${origin}\n`), ED25519, publicKey])).subarray(0, KEY_ID_BYTES);
}

function malformed(message: string): Refusal {
  return { refused: 'malformed', message };
}
