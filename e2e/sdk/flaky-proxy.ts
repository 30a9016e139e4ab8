import { once } from 'node:events';
import { createServer, request } from 'node:http';

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/** A proxy that passes every request on, and loses the first response to each of the given kinds. */
export async function losingResponses(target: string, ...kinds: RegExp[]) {
  const seen: string[] = [];
  const server = createServer((incoming, outgoing) => {
    const line = `${incoming.method} ${incoming.url}`;
    seen.push(line);
    const lost = kinds.findIndex((kind) => kind.test(line));
    if (lost >= 0) kinds.splice(lost, 1);
    const onward = request(target + incoming.url, { method: incoming.method, headers: incoming.headers });
    onward.on('error', () => outgoing.destroy());
    onward.on('response', (response) => {
      if (lost >= 0) outgoing.destroy();
      else response.pipe(outgoing.writeHead(response.statusCode!, response.headers));
    });
    outgoing.on('close', () => onward.destroy());
    incoming.pipe(onward);
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}
