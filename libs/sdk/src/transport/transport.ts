import { randomUUID } from 'node:crypto';
import { exchange } from './exchange.js';
import { stringifyJson } from './json.js';

export interface ClientOptions {
  /** The default is `COUNTERSIGN_URL`, then `http://127.0.0.1:4700`. */
  url?: string;
  /** The default is `COUNTERSIGN_API_KEY`. */
  apiKey?: string;
  /** How long a call keeps trying through an outage: 60 by default. A wait, once begun, never gives up. */
  retrySeconds?: number;
  /** For one attempt: 30 by default. */
  timeoutSeconds?: number;
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface RequestOptions extends CallOptions {
  query?: object;
  body?: unknown;
  /** Sending it twice does no harm. True of a GET unless set. */
  repeatable?: boolean;
  retrySeconds?: number;
  /** How long the server may hold the request on purpose. */
  holdSeconds?: number;
}

export interface PageQuery {
  limit?: number;
  offset?: number;
  /** The `next_cursor` of the previous page. */
  cursor?: string;
}

export interface Page<T> {
  items: T[];
  has_more: boolean;
  next_cursor: string | null;
  total: number;
  /** There are more than `total`: counting stopped at the limit. */
  total_capped: boolean;
}

/** Builds a path in which each value stays one segment. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  const segments = values.map((value) => {
    if (!value || /^\.\.?$/.test(value)) throw new TypeError(`Expected an id or a name, not "${value}".`);
    return encodeURIComponent(value);
  });
  return String.raw(parts, ...segments);
}

export class Transport {
  readonly url: string;
  readonly retrySeconds: number;
  readonly fetch: typeof fetch | undefined;
  private readonly timeoutSeconds: number;
  // A true private field, so that logging a client does not print its key.
  readonly #apiKey: string;

  constructor(options: ClientOptions) {
    const url = (options.url ?? (process.env.COUNTERSIGN_URL || 'http://127.0.0.1:4700')).trim();
    if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url)) {
      throw new TypeError('COUNTERSIGN_URL must be a plain URL such as https://countersign.example.com.');
    }
    this.url = url.replace(/(\/api\/v1)?\/*$/, '');
    this.#apiKey = (options.apiKey ?? process.env.COUNTERSIGN_API_KEY ?? '').trim();
    if (!this.#apiKey) throw new TypeError('No API key was given. Set COUNTERSIGN_API_KEY.');
    if (/[^ -~]/.test(this.#apiKey))
      throw new TypeError('The API key must be one line of ASCII. Copy it again.');
    this.retrySeconds = options.retrySeconds ?? 60;
    this.timeoutSeconds = options.timeoutSeconds ?? 30;
    this.fetch = options.fetch;
  }

  headers(): Record<string, string> {
    return { authorization: `Bearer ${this.#apiKey}`, 'content-type': 'application/json' };
  }

  locate(route: string, query: object = {}): string {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(
      given.map(([name, value]): [string, string] => [
        name,
        value instanceof Date ? value.toISOString() : String(value),
      ]),
    );
    return `${this.url}/api/v1${route}${given.length > 0 ? `?${search.toString()}` : ''}`;
  }

  async request<T>(method: string, route: string, options: RequestOptions = {}): Promise<T> {
    const value = await exchange({
      url: this.locate(route, options.query),
      method,
      headers: () => this.headers(),
      body: method === 'GET' ? undefined : stringifyJson(options.body ?? {}),
      repeatable: options.repeatable ?? method === 'GET',
      timeoutSeconds: this.timeoutSeconds + (options.holdSeconds ?? 0),
      retrySeconds: options.retrySeconds ?? this.retrySeconds,
      signal: options.signal,
      fetch: this.fetch,
    });
    return value as T;
  }

  /** A POST that takes effect once however often it is sent, under the caller's idempotency key or a new one. */
  postOnce<T>(route: string, request: { idempotency_key?: string }, options?: CallOptions): Promise<T> {
    const body = { ...request, idempotency_key: request.idempotency_key ?? randomUUID() };
    return this.request('POST', route, { ...options, body, repeatable: true });
  }
}

export abstract class Resource {
  constructor(protected readonly transport: Transport) {}
}

/** A resource whose list has pages. */
export abstract class Listing<Item, Query extends PageQuery> extends Resource {
  protected abstract readonly route: string;

  /** One page, newest first. */
  list(query?: Query, options?: CallOptions): Promise<Page<Item>> {
    return this.transport.request('GET', this.route, { ...options, query });
  }

  /** Every match, fetched a page at a time. */
  async *all(query?: Omit<Query, keyof PageQuery>, options?: CallOptions): AsyncGenerator<Item> {
    let cursor: string | undefined;
    do {
      const page = await this.list({ ...query, limit: 100, cursor } as Query, options);
      yield* page.items;
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
  }
}
