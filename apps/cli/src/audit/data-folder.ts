import fs from 'node:fs';
import { join } from 'node:path';

export function hasDatabase(dataDir: string): boolean {
  return fs.existsSync(join(dataDir, 'database'));
}

/** Opening a folder would make a new database there, which no maintenance command means to do. */
export function requireDatabase(dataDir: string): void {
  if (!hasDatabase(dataDir))
    throw new Error(`There is no database in ${dataDir}. Set COUNTERSIGN_DATA_DIR or DATABASE_URL.`);
}

export function masterKeyFile(dataDir: string): string {
  return join(dataDir, 'master.key');
}

export function readMasterKeyFile(dataDir: string): string | undefined {
  return fs.existsSync(masterKeyFile(dataDir))
    ? fs.readFileSync(masterKeyFile(dataDir), 'utf8').trim()
    : undefined;
}
