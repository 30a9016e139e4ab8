import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

// Above every port that fetch and browsers block, and below the range from which the kernel numbers
// outgoing connections (from 32768 on Linux and 49152 on macOS).
const FIRST_PORT = 12_000;
const PAIRS = 10_000;
const ATTEMPTS = 200;

/** A free loopback TCP port. It and the next one, where gRPC listens, are ours until this process ends. */
export async function freePort(): Promise<number> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const port = FIRST_PORT + 2 * randomInt(PAIRS);
    if ((await reserve(port)) && (await canListen(port)) && (await canListen(port + 1))) return port;
  }
  throw new Error(`Found no free pair of ports from ${FIRST_PORT} up in ${ATTEMPTS} attempts.`);
}

/** The UDP port of the same number is the lock: it leaves TCP free, and the kernel releases it at exit. */
async function reserve(port: number): Promise<boolean> {
  const lock = createSocket('udp4').unref();
  const bound = succeeds(once(lock, 'listening'));
  lock.bind(port, LOOPBACK);
  if (await bound) return true;
  lock.close();
  return false;
}

async function canListen(port: number): Promise<boolean> {
  const server = createServer().listen(port, LOOPBACK);
  if (!(await succeeds(once(server, 'listening')))) return false;
  await once(server.close(), 'close');
  return true;
}

function succeeds(attempt: Promise<unknown>): Promise<boolean> {
  return attempt.then(
    () => true,
    () => false,
  );
}
