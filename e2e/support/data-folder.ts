import { execFile } from 'node:child_process';
import { cpSync, existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { temporaryFolder } from '@countersign/testing';
import lockfile from 'proper-lockfile';

const INITIALISE = `
  const { PGlite } = await import('@electric-sql/pglite');
  await (await PGlite.create(process.argv[1])).close();`;

/** A data folder with a blank database. Making one is most of a first start, so a test run makes one and copies it. */
export async function blankDataFolder() {
  const folder = temporaryFolder();
  const blank = join(dirname(folder), 'blank-database');
  const retries = { retries: 1200, factor: 1, minTimeout: 100 };
  const release = await lockfile.lock(blank, { realpath: false, stale: 60_000, retries });
  try {
    if (!existsSync(blank)) {
      const draft = temporaryFolder();
      await promisify(execFile)(process.execPath, ['--input-type=module', '-e', INITIALISE, draft]);
      renameSync(draft, blank);
    }
  } finally {
    await release();
  }
  cpSync(blank, join(folder, 'database'), { recursive: true });
  return folder;
}
