import fs from 'node:fs';
import { originOf } from '@countersign/contracts';
import { keyFingerprint, readUnverifiedCheckpoint, verifyCheckpoint } from '@countersign/crypto';
import type { Checkpoint } from '@countersign/crypto';

export interface TrustOptions {
  key?: string;
  checkpoint?: string[];
}

/** What the auditor brings, apart from the file being checked. */
export interface Trust {
  fingerprint?: string;
  earlier: { file: string; note: string }[];
}

export function readTrust({ key, checkpoint = [] }: TrustOptions): Trust {
  return {
    fingerprint: key === undefined ? undefined : readFingerprint(key),
    earlier: checkpoint.map((file) => ({ file, note: readCheckpointNote(file) })),
  };
}

/** The key that a file says it is signed with, once it has passed as the trusted one. */
export function acceptKey(base64: string, trust: Trust): Buffer {
  const publicKey = Buffer.from(base64, 'base64');
  const fingerprint = keyFingerprint(publicKey);
  if (trust.fingerprint !== undefined && trust.fingerprint !== fingerprint)
    throw new Error(`It is signed by the key ${fingerprint}, not by the trusted key ${trust.fingerprint}.`);
  return publicKey;
}

export function acceptCheckpoint(note: string, publicKey: Buffer, projectId?: string): Checkpoint {
  const result = verifyCheckpoint(note, publicKey);
  if ('refused' in result) throw new Error(result.message);
  const { origin } = result.checkpoint;
  if (projectId !== undefined && origin !== originOf(projectId))
    throw new Error(`The checkpoint is of the log ${origin}, not of ${originOf(projectId)}.`);
  return result.checkpoint;
}

/** Puts the place in front of whatever goes wrong there. */
export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Error(`${place}: ${(cause as Error).message}`, { cause });
  }
}

export function readText(file: string): string {
  return within(file, () => {
    const text = new TextDecoder().decode(fs.readFileSync(file));
    if (text.includes('\0')) throw new Error('It is not UTF-8 text. Save it as UTF-8.');
    return text;
  });
}

const FINGERPRINT = /sha256:[0-9a-f]{64}\b/gi;
const PUBLIC_KEY = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{43}=/g;

function readFingerprint(key: string): string {
  const text = fs.existsSync(key) ? readText(key) : key;
  const [fingerprint, other] = new Set([
    ...(text.match(FINGERPRINT) ?? []).map((found) => found.toLowerCase()),
    ...(text.match(PUBLIC_KEY) ?? []).map((found) => keyFingerprint(Buffer.from(found, 'base64'))),
  ]);
  if (fingerprint !== undefined && other === undefined) return fingerprint;
  throw new Error(
    `--key ${key} ${other ? 'holds more than one key' : 'is neither a key nor a file that holds one'}. ` +
      'Give the answer of GET /api/v1/audit/key, or its fingerprint or public_key alone.',
  );
}

/** The note itself, or any JSON that has it as `checkpoint`: the API's answer, a receipt or an export's last line. */
function readCheckpointNote(file: string): string {
  const text = readText(file);
  return within(file, () => {
    const note = text.trimStart().startsWith('{')
      ? (JSON.parse(text) as { checkpoint?: unknown }).checkpoint
      : text;
    if (typeof note !== 'string')
      throw new Error('It has no "checkpoint". Give the answer of GET /api/v1/audit/checkpoint.');
    const result = readUnverifiedCheckpoint(note);
    if ('refused' in result) throw new Error(result.message);
    return note;
  });
}
