// Only one process can open the embedded database, so `rebuild` and `backup` ask that process. It listens on
// loopback and leaves a token in the data folder: whoever can read that can read the database anyway.
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, request } from 'node:http';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Aggregate } from '@countersign/contracts';
import { randomToken, sameSecret } from '@countersign/crypto';
import { loadEmbedded } from '@countersign/event-store';
import type { Platform } from '@countersign/runtime';

const LOOPBACK = '127.0.0.1';

type Job = 'rebuild' | 'snapshot';

export async function openControlPort(
  { store, settings }: Platform,
  aggregates: Aggregate[],
  signal: AbortSignal,
): Promise<void> {
  const jobs: Record<Job, () => Promise<AsyncIterable<object>>> = {
    rebuild: async () => (await import('./rebuild/rebuild.js')).rebuild(store, aggregates),
    snapshot: async () => (await import('./backup/snapshot.js')).snapshot(store.database, settings.dataDir),
  };
  const token = randomToken('');
  const server = createServer(({ url = '', headers }, response) => {
    const job = url.slice(1) as Job;
    if (!sameSecret(headers.authorization ?? '', token) || !Object.hasOwn(jobs, job))
      return void response.writeHead(403).end();
    const report = async (): Promise<void> => {
      for await (const update of await jobs[job]()) {
        if (response.destroyed) return;
        response.write(`${JSON.stringify({ update })}\n`);
      }
    };
    report().then(
      () => response.end(),
      (error: Error) => response.end(`${JSON.stringify({ error: error.message })}\n`),
    );
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address() as AddressInfo;
  fs.writeFileSync(controlFile(settings.dataDir), JSON.stringify({ port, token }), { mode: 0o600 });
  signal.addEventListener('abort', () => {
    fs.rmSync(controlFile(settings.dataDir), { force: true });
    server.close().closeAllConnections();
  });
}

export async function isInUse(dataDir: string): Promise<boolean> {
  const { lockFolder } = await loadEmbedded();
  try {
    lockFolder(dataDir)();
    return false;
  } catch (error) {
    // The file system's own errors have a code.
    if ((error as NodeJS.ErrnoException).code) throw error;
    return true;
  }
}

/** Has the process that holds the data folder do a job, and passes on what it reports. */
export async function* askRunningServer<Update>(dataDir: string, job: Job): AsyncGenerator<Update> {
  let response: IncomingMessage;
  try {
    const { port, token } = JSON.parse(fs.readFileSync(controlFile(dataDir), 'utf8')) as {
      port: number;
      token: string;
    };
    const asking = request({
      host: LOOPBACK,
      port,
      method: 'POST',
      path: `/${job}`,
      headers: { authorization: token },
      agent: false,
    });
    [response] = (await once(asking.end(), 'response')) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error(`It answered ${response.statusCode}.`);
  } catch (cause) {
    throw new Error(
      `${dataDir} is in use by a process that is starting, or by another command. Try again shortly.`,
      { cause },
    );
  }
  for await (const line of createInterface(response)) {
    const { update, error } = JSON.parse(line) as { update: Update; error?: string };
    if (error !== undefined) throw new Error(error);
    yield update;
  }
  if (!response.complete) throw new Error('The server stopped before it had finished. Run this again.');
}

function controlFile(dataDir: string): string {
  return join(dataDir, 'control.json');
}
