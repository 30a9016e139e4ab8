import fs from 'node:fs';
import { join } from 'node:path';
import type { Database } from '@countersign/event-store';

export interface SnapshotTaken {
  /** A data folder that holds a copy of the database. Whoever asked for it removes it. */
  folder: string;
}

/** PGlite runs on this thread, so nothing changes during a synchronous copy: it is what a crash would leave. */
export async function* snapshot(database: Database, dataDir: string): AsyncGenerator<SnapshotTaken> {
  await database.script('checkpoint');
  const folder = fs.mkdtempSync(join(dataDir, 'snapshot-'));
  try {
    fs.cpSync(join(dataDir, 'database'), join(folder, 'database'), {
      recursive: true,
      mode: fs.constants.COPYFILE_FICLONE,
    });
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  yield { folder };
}
