import { pause } from '@countersign/event-store';
import type { Background } from '@countersign/event-store';
import type { Platform } from '../platform.js';

export async function recordPublicUrl({ store, settings }: Platform): Promise<void> {
  await store.database.query('update log_identity set public_url = $1', [settings.publicUrl]);
}

/** A worker's own port is no base for links. Without the setting it uses the gateway's, which may start later. */
export function followPublicUrl({ store, settings }: Platform, background: Background): void {
  background.repeat('the public URL', async (signal) => {
    const [row] = await store.database.query<{ url: string | null }>(
      'select public_url as url from log_identity',
    );
    if (row?.url) settings.publicUrl = row.url;
    await pause(row?.url ? 2000 : 100, signal);
  });
}
