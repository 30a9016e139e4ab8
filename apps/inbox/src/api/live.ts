import { useEffect, useState } from 'react';
import { apiUrl } from './client.js';
import { queryClient, SESSION_KEY } from './queries.js';

const GATHER_MS = 50;
const REST_MS = 400;
const RECONNECT_MS = 3000;

const wait = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

const changed = new Set<string>();
let refreshing = false;

/** One round of reads at a time, with a rest between, however fast events arrive. */
async function refresh(): Promise<void> {
  refreshing = true;
  await wait(GATHER_MS);
  while (changed.size > 0) {
    const topics = new Set(changed);
    changed.clear();
    const started = performance.now();
    const stale = queryClient
      .getQueryCache()
      .findAll({ predicate: ({ meta }) => meta?.follows?.some((topic) => topics.has(topic)) ?? false });
    const reads = stale.map(async ({ queryKey, state }) => {
      const filter = { queryKey, exact: true };
      // A read that began before the event may miss it, so it is finished and then repeated.
      if (state.fetchStatus === 'fetching')
        await queryClient.invalidateQueries(filter, { cancelRefetch: false });
      await queryClient.invalidateQueries(filter);
    });
    await Promise.race([Promise.all(reads), wait(1000)]);
    await wait(Math.max(REST_MS, performance.now() - started));
  }
  refreshing = false;
}

function hear(frame: Record<string, unknown> & { type: string }): void {
  // The stream starts from now, so anything may have happened before it.
  if (frame.type === 'open') {
    for (const { meta } of queryClient.getQueryCache().getAll())
      meta?.follows?.forEach((topic) => changed.add(topic));
  }
  changed.add(frame.type.replace(/\..*/, ''));
  for (const [name, id] of Object.entries(frame)) {
    if (name.endsWith('_id') && name !== 'project_id' && typeof id === 'string') changed.add(id);
  }
  if (!refreshing) void refresh();
}

/** Follows the project's events while the tab is in sight: browsers allow a site only six connections. */
export function useLiveUpdates(projectId: string): { connected: boolean } {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    let source: EventSource | undefined;
    let retry: number | undefined;
    const disconnect = (): void => {
      clearTimeout(retry);
      source?.close();
    };
    const connect = (): void => {
      disconnect();
      if (document.hidden) return;
      source = new EventSource(apiUrl('/events/stream'));
      source.onopen = () => setConnected(true);
      source.onmessage = ({ data }: MessageEvent<string>) => hear(JSON.parse(data) as { type: string });
      source.onerror = () => {
        disconnect();
        setConnected(false);
        // The stream also ends when its session does.
        void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
        retry = window.setTimeout(connect, RECONNECT_MS);
      };
    };
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, [projectId]);
  return { connected };
}
