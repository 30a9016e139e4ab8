import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Server } from 'node:net';

/** `setting` is the name to give in the error. */
export async function listen(server: Server, host: string, port: number, setting: string): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new Error(
      code === 'EADDRINUSE'
        ? `Port ${port} is already in use on ${host}. Stop what is using it, or set ${setting} to another port.`
        : `Cannot listen on ${host}, port ${port} (${code}). Check HOST and ${setting}.`,
      { cause },
    );
  }
}

export async function checkPortIsFree(host: string, port: number, setting: string): Promise<void> {
  const server = createServer((socket) => socket.destroy());
  await listen(server, host, port, setting);
  await once(server.close(), 'close');
}
