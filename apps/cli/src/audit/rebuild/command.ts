import { Settings } from '@countersign/runtime';
import { withDatabase } from '../../server/open-database.js';
import { askRunningServer } from '../control-port.js';
import { requireDatabase } from '../data-folder.js';
import { counted, Progress } from '../progress.js';
import { rebuild } from './rebuild.js';
import type { RebuildProgress } from './rebuild.js';

export async function rebuildViews(): Promise<void> {
  const { databaseUrl, dataDir } = new Settings(process.env);
  if (!databaseUrl) requireDatabase(dataDir);
  const running = databaseUrl ? undefined : await askRunningServer<RebuildProgress>(dataDir, 'rebuild');
  if (running) return follow(running);
  await withDatabase(({ store }, services) =>
    follow(
      rebuild(
        store,
        services.flatMap(({ aggregates }) => aggregates),
      ),
    ),
  );
}

async function follow(updates: AsyncIterable<RebuildProgress>): Promise<void> {
  const bar = new Progress('Rebuilding');
  let done = '';
  try {
    for await (const { events, totalEvents, streams } of updates) {
      done = `${counted(streams, 'stream')} from ${counted(events, 'event')}`;
      bar.show(events, totalEvents, done);
    }
  } finally {
    bar.clear();
  }
  console.log(`Rebuilt the views of ${done}.`);
}
