import { spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Countersign } from '@countersign/sdk';
import getPort, { portNumbers } from 'get-port';

const COMMAND = fileURLToPath(new URL('../../bin/countersign.js', import.meta.url));
const HOST = '127.0.0.1';

/** Runs `play` against a server of its own, and leaves neither a process nor a file behind. */
export async function withInstance(play) {
  // Below the range from which outgoing connections are numbered: one could take the port while the server starts.
  const port = await getPort({ host: HOST, port: portNumbers(randomInt(7000, 9900), 9999) });
  const folder = await mkdtemp(join(tmpdir(), 'countersign-demo-'));
  const apiKey = randomBytes(24).toString('hex');
  // None of the caller's settings are passed on: a DATABASE_URL would put the demo in a real database.
  const env = {
    PORT: String(port),
    GRPC_PORT: '0',
    COUNTERSIGN_DATA_DIR: folder,
    COUNTERSIGN_ADMIN_KEY: apiKey,
    COUNTERSIGN_CALLBACK_ALLOW: HOST,
  };
  const server = spawn(process.execPath, [COMMAND, 'start'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(server, 'close');
  const cleanUp = async () => {
    server.kill('SIGKILL');
    await closed;
    await rm(folder, { recursive: true, force: true });
  };
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => cleanUp().then(() => process.exit(128 + constants.signals[signal])));
  // A reader that has gone, such as `head`, must not end the demo before it has cleaned up.
  process.stdout.on('error', () => undefined);

  const url = `http://${HOST}:${port}`;
  const admin = new Countersign({ url, apiKey });
  const client = async (name, scopes) =>
    new Countersign({ url, apiKey: (await admin.keys.create({ name, scopes })).key });
  const ready = new Promise((resolve) =>
    server.stdout.on('data', (text) => /is ready/.test(text) && resolve()),
  );
  const failed = new Promise((_, reject) => {
    // Killed by a signal means that the demo itself is stopping.
    closed.then(([code]) => code && reject(new Error(`The server stopped with status ${code}.`)));
  });
  try {
    await Promise.race([ready.then(() => play({ admin, client })), failed]);
  } finally {
    await cleanUp();
  }
}

/** Serves a handler on loopback for as long as the demo runs, and gives its URL. */
export async function serve(handler) {
  const server = createServer(handler).on('connection', (socket) => socket.unref());
  await once(server.listen(0, HOST).unref(), 'listening');
  return `http://${HOST}:${server.address().port}`;
}
