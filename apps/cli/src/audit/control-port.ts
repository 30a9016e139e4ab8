// Only one process can open the embedded database, so `rebuild` and `backup` ask that process. It listens on
// loopback and leaves a token in the data folder: whoever can read that can read the database anyway.
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, request } from 'node:http';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Aggregate } from '@countersign/contracts';
import { randomToken, sameSecret } from '@countersign/crypto';
import type { Platform } from '@countersign/runtime';
import { linesOf } from './lines.js';

const LOOPBACK = '127.0.0.1';

type Job = 'rebuild' | 'snapshot';

interface Control {
  pid: number;
  port: number;
  token: string;
}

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
    response.flushHeaders();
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
  fs.writeFileSync(controlFile(settings.dataDir), JSON.stringify({ pid: process.pid, port, token }), {
    mode: 0o600,
  });
  signal.addEventListener('abort', () => {
    fs.rmSync(controlFile(settings.dataDir), { force: true });
    server.close().closeAllConnections();
  });
}

/** Has the server that holds the data folder do a job, and passes on what it reports. Nothing, if none is running. */
export async function askRunningServer<Update>(
  dataDir: string,
  job: Job,
): Promise<AsyncIterable<Update> | undefined> {
  try {
    const { pid, port, token } = JSON.parse(fs.readFileSync(controlFile(dataDir), 'utf8')) as Control;
    // A crash leaves the file behind, and its port may be someone else's by now. Signal 0 only asks.
    process.kill(pid, 0);
    const asking = request({
      host: LOOPBACK,
      port,
      method: 'POST',
      path: `/${job}`,
      headers: { authorization: token },
      agent: false,
    });
    const [response] = (await once(asking.end(), 'response')) as [IncomingMessage];
    if (response.statusCode === 200) return updatesIn(response);
    response.destroy();
  } catch {
    // The caller then opens the folder itself, and its lock has the last word.
  }
  return undefined;
}

async function* updatesIn<Update>(response: IncomingMessage): AsyncGenerator<Update> {
  try {
    for await (const lines of linesOf(response)) {
      for (const line of lines) {
        const { update, error } = JSON.parse(line.toString()) as { update: Update; error?: string };
        if (error !== undefined) throw new Error(error);
        yield update;
      }
    }
  } catch (cause) {
    throw response.errored
      ? new Error('The server stopped before it had finished. Run this again.', { cause })
      : cause;
  }
}

function controlFile(dataDir: string): string {
  return join(dataDir, 'control.json');
}
