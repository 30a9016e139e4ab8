import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { loadEmbedded } from '@countersign/event-store';
import { parseMasterKey } from './settings.js';

/** The embedded database's own key, made on first use. The caller holds the folder's lock. */
export async function generatedMasterKey(dataDir: string): Promise<Buffer> {
  const path = join(dataDir, 'master.key');
  if (!fs.existsSync(path)) {
    fs.writeFileSync(`${path}.new`, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flush: true });
    (await loadEmbedded()).moveIntoPlace(`${path}.new`, path);
  }
  try {
    return parseMasterKey(fs.readFileSync(path, 'utf8').trim());
  } catch (error) {
    throw new Error(`${path} is damaged. Restore it from a backup, or set COUNTERSIGN_MASTER_KEY.`, {
      cause: error,
    });
  }
}
