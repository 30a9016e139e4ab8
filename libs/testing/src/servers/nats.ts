import { connect } from 'nats';
import { eventually } from '../eventually.js';
import { freePort, LOOPBACK } from '../ports.js';
import { ensureProgram } from '../programs.js';
import { containerHost, dockerAnswers, type Image } from './container-host.js';
import { processHost } from './process-host.js';
import { type Host, type ServerKind, startServer, type TestServer } from './server.js';

export interface NatsServer extends TestServer {
  /** Restarts with an empty JetStream store. */
  wipe(): Promise<void>;
}

const IMAGE: Image = {
  name: 'nats:2.10-alpine',
  port: 4222,
  command: ['--jetstream', '--store_dir', '/data'],
};

const NATS: ServerKind = {
  cleanSignal: 'SIGINT',
  crashSignal: 'SIGKILL',
  ready: (url) =>
    eventually(async () => {
      const connection = await connect({ servers: url, reconnect: false });
      await connection.jetstreamManager().finally(() => connection.close());
    }),
};

/** A NATS server of the caller's own, with JetStream. */
export async function startNats(): Promise<NatsServer> {
  const port = await freePort();
  const host = (await dockerAnswers()) ? await containerHost(IMAGE, port) : await localHost(port);
  const server = await startServer(`nats://${LOOPBACK}:${port}`, host, NATS);
  return { ...server, wipe: () => server.stop().then(() => server.restart()) };
}

async function localHost(port: number): Promise<Host> {
  return processHost({
    path: await ensureProgram('nats-server', 'nats-server'),
    args: (folder) => ['--jetstream', '--store_dir', folder, '--addr', LOOPBACK, '--port', String(port)],
  });
}
