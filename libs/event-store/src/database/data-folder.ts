import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { tryLock } from 'fs-native-extensions';

const OUR_FILES = /^(lock|database|master\.key|control\.json)(\.new)?$/;

/** PGlite has no lock, and two processes on one folder silently lose rows. The kernel frees this one on a crash. */
export function lockFolder(folder: string): () => void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A shared folder or a mounted volume keeps its mode; what we put in it is private anyway.
  const ours = fs.readdirSync(folder).every((name) => OUR_FILES.test(name));
  if (ours && fs.statSync(folder).uid === process.getuid?.()) fs.chmodSync(folder, 0o700);
  const descriptor = fs.openSync(join(folder, 'lock'), 'a', 0o600);
  if (tryLock(descriptor)) return () => fs.closeSync(descriptor);
  fs.closeSync(descriptor);
  throw new Error(
    `The data folder ${folder} is in use by another Countersign process. ` +
      'Stop that process, or set COUNTERSIGN_DATA_DIR to another folder.',
  );
}

export function syncPath(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function syncTree(folder: string): void {
  for (const entry of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }))
    syncPath(join(folder, entry));
  syncPath(folder);
}

/** After a crash, `final` either does not exist or is whole. */
export function moveIntoPlace(draft: string, final: string): void {
  fs.renameSync(draft, final);
  syncPath(dirname(final));
}
