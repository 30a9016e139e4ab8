import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import type { AddressInfo, Socket } from 'node:net';

/** The network between the services and PostgreSQL, on loopback. */
export class Wire {
  url = '';
  /** How many commits PostgreSQL carried out whose answer was then lost. */
  answersLost = 0;
  private cutsWanted = 0;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => this.carry(client));

  constructor(private readonly target: string) {}

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    const port = (this.server.address() as AddressInfo).port;
    this.url = Object.assign(new URL(this.target), { port }).href;
    return this;
  }

  stop() {
    this.server.close();
    this.cutAll();
  }

  cutAll() {
    for (const socket of this.sockets) socket.destroy();
  }

  /** Cuts the next commits: in turn, as the request leaves and as the answer comes back. */
  cutCommits(count: number) {
    this.cutsWanted = count;
  }

  get cutting() {
    return this.cutsWanted > 0;
  }

  private carry(client: Socket) {
    const database = connect({ host: '127.0.0.1', port: Number(new URL(this.target).port), noDelay: true });
    const cut = () => [client, database].forEach((socket) => (this.sockets.delete(socket), socket.destroy()));
    for (const socket of [client, database]) this.sockets.add(socket.on('error', cut).on('close', cut));
    let loseAnswer = false;
    client.on('data', (chunk) => {
      const doomed = this.cutting && chunk.includes('append_batch(');
      if (doomed && this.cutsWanted-- % 2 === 0) return void database.write(chunk, cut);
      loseAnswer ||= doomed;
      database.write(chunk);
    });
    database.on('data', (chunk) => {
      if (!loseAnswer) return void client.write(chunk);
      this.answersLost++;
      cut();
    });
  }
}
