import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Command } from 'commander';
import { wholeNumber } from '../input.js';
import { clientCommand, run } from '../session.js';
import type { Session } from '../session.js';
import { remark } from '../terminal.js';

const SECRET_HELP = `  COUNTERSIGN_WEBHOOK_SECRET  what signs the requests: the project's secret, a key's
                       callback secret or a run's passphrase (default: the
                       project's, which an administrator's key can fetch)

The server needs COUNTERSIGN_CALLBACK_ALLOW=127.0.0.1 to call a local address.`;

export function addListen(program: Command): void {
  clientCommand(program, 'listen', 'receive webhooks on this machine, verify them and print them')
    .option('--port <port>', '0 picks a free one', wholeNumber, 4790)
    .addHelpText('after', SECRET_HELP)
    .action(run(listen));
}

async function listen(session: Session, { port }: { port: number }): Promise<void> {
  const secret = process.env.COUNTERSIGN_WEBHOOK_SECRET || (await projectSecret(session));
  const { createServer } = await import('node:http');
  const server = createServer((request, response) => void receive(session, secret, request, response));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  remark(`Listening at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
}

async function projectSecret(session: Session): Promise<string> {
  try {
    return (await session.client.keys.webhookSecret()).secret;
  } catch (error) {
    (error as Error).message += ' To listen without fetching the secret, set COUNTERSIGN_WEBHOOK_SECRET.';
    throw error;
  }
}

async function receive(
  session: Session,
  secret: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { readSigned, stringifyJson, verifyCallback, verifyWebhook, verifyWorkflowCall } = session.sdk;
  const { headers } = request;
  const at = new Date().toISOString();
  const verify = headers['x-hic-signature']
    ? verifyCallback
    : headers['x-autopoetic-signature']
      ? verifyWorkflowCall
      : verifyWebhook;
  try {
    const body = verify(await readSigned(request), secret);
    const id = String(headers['webhook-id'] ?? headers['x-hic-event-id']);
    const type = 'type' in body ? body.type : 'workflow call';
    session.show({ at, id, verified: true, body }, [
      `${at}  verified  ${type}  ${id}`,
      `  ${stringifyJson(body)}`,
    ]);
    response.writeHead(204).end();
  } catch (error) {
    const { message } = error as Error;
    session.show({ at, verified: false, error: message }, [`${at}  REFUSED   ${message}`]);
    response.writeHead(401).end();
  }
}
