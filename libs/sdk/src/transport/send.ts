import http from 'node:http';
import https from 'node:https';

export interface Outgoing {
  method?: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export interface Reply {
  status: number;
  header(name: 'content-type' | 'location' | 'retry-after'): string | null | undefined;
  chunks: AsyncIterable<Uint8Array> | Uint8Array[];
}

/**
 * Follows no redirect: that would turn a POST into a GET, whose answer would look like success. Unless the caller
 * has a `fetch` of its own it uses node:http, which takes half the processor time and starts sooner.
 */
export async function send(url: string, outgoing: Outgoing, own: typeof fetch | undefined): Promise<Reply> {
  if (own) {
    const { status, headers, body } = await own(url, { ...outgoing, redirect: 'manual' });
    return { status, header: (name) => headers.get(name), chunks: body ?? [] };
  }
  const { request } = /^https:/i.test(url) ? https : http;
  const { body, headers, ...options } = outgoing;
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    // Some firewalls refuse a request that names no agent.
    request(url, { ...options, headers: { 'user-agent': 'countersign-sdk', ...headers } }, resolve)
      .on('error', reject)
      .end(body);
  });
  return { status: response.statusCode ?? 0, header: (name) => response.headers[name], chunks: response };
}

export async function textOf({ chunks }: Reply): Promise<string> {
  const read: Uint8Array[] = [];
  for await (const chunk of chunks) read.push(chunk);
  return Buffer.concat(read).toString();
}
