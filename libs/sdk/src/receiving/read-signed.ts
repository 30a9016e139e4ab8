import type { IncomingMessage } from 'node:http';
import { SignatureError } from './verify.js';
import type { SignedRequest } from './verify.js';

/** Room for a webhook that holds a payload several times over. */
const MAX_BYTES = 16 * 2 ** 20;

/** Reads a `node:http` request for a verifier. The sender is still unknown, so the size is limited. */
export async function readSigned(request: IncomingMessage, maxBytes = MAX_BYTES): Promise<SignedRequest> {
  if (request.readableEnded) {
    throw new TypeError('The body has already been read. Handle this route before any body parser.');
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw new SignatureError(`The body is over the limit of ${maxBytes} bytes.`);
    chunks.push(chunk);
  }
  return { body: Buffer.concat(chunks), headers: request.headers };
}
