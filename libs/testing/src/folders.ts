import { chmodSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterThisProcess } from './cleanup.js';

/** A new empty folder, removed with its contents when the test run ends. */
export function temporaryFolder(): string {
  // Held in the environment so that jest's workers share the parent folder of their run.
  process.env.TEST_FOLDER ??= createParentFolder();
  return mkdtempSync(join(process.env.TEST_FOLDER, 'folder-'));
}

function createParentFolder(): string {
  const parent = mkdtempSync(join(tmpdir(), 'countersign-test-'));
  // Under root, PostgreSQL runs as another user, who has to pass through.
  chmodSync(parent, 0o711);
  // The pause lets abandoned servers stop writing first.
  afterThisProcess('sh', '-c', 'sleep 1; rm -rf "$0"', parent);
  return parent;
}
