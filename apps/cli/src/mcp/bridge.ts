import { createInterface } from 'node:readline';

export interface BridgeOptions {
  /** The server's base URL, without `/mcp`. */
  url: string;
  key: string;
}

interface Envelope {
  id?: string | number;
  method?: string;
  params?: { requestId?: string | number };
}

const PARSE_ERROR = -32700;
const SERVER_ERROR = -32000;

/**
 * Serves MCP on standard input and output by passing each line to a server's `/mcp`, so the tools
 * are defined once. Lines go both ways as text, which keeps payloads exact. Resolves when input ends.
 */
export async function runMcpBridge(options: BridgeOptions): Promise<void> {
  const inFlight = new Map<Promise<void>, { id: Envelope['id']; controller: AbortController }>();
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === '') continue;
    const message = envelopeOf(line);
    if (!message) {
      printError(null, PARSE_ERROR, 'Each line must be one JSON-RPC message.');
    } else if (message.method === 'notifications/cancelled') {
      // The server keeps no session, so a call is cancelled by hanging up on it.
      for (const { id, controller } of inFlight.values())
        if (id === message.params?.requestId) controller.abort();
    } else {
      const controller = new AbortController();
      const call: Promise<void> = forward(options, line, message, controller.signal).finally(() =>
        inFlight.delete(call),
      );
      inFlight.set(call, { id: message.id, controller });
    }
  }
  await Promise.all(inFlight.keys());
}

async function forward(
  { url, key }: BridgeOptions,
  body: string,
  { id }: Envelope,
  signal: AbortSignal,
): Promise<void> {
  const endpoint = `${url.replace(/\/+$/, '')}/mcp`;
  try {
    const response = await fetch(endpoint, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${key}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      },
      body,
      signal,
    });
    const text = await response.text();
    if (id === undefined) return;
    if (response.ok && envelopeOf(text)?.id === id) console.log(text);
    else printError(id, SERVER_ERROR, reasonIn(text) ?? `${endpoint} answered ${response.status}, not MCP.`);
  } catch (error) {
    if (signal.aborted || id === undefined) return;
    const { message } = ((error as Error).cause ?? error) as Error;
    printError(id, SERVER_ERROR, `Cannot reach ${endpoint} (${message}). Check COUNTERSIGN_URL.`);
  }
}

function envelopeOf(text: string): Envelope | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** REST errors and JSON-RPC errors both keep their explanation at `error.message`. */
function reasonIn(text: string): string | undefined {
  return (envelopeOf(text) as { error?: { message?: string } } | undefined)?.error?.message;
}

function printError(id: Envelope['id'] | null, code: number, message: string): void {
  console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } }));
}
