export const EMAIL = { to: 'customer@example.com', subject: 'Your refund', body: 'It is on its way.' };

/** An HTTP client for one credential. Paths are under `/api/v1` unless they start with `~`. */
export class Api {
  constructor(
    readonly url: string,
    readonly key?: string,
    readonly headers: Record<string, string> = {},
  ) {}

  /** The same credential, on another replica. */
  at(url: string) {
    return new Api(url, this.key, this.headers);
  }

  /** A string or Buffer body is sent as it is. */
  async call(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(this.url + (path.startsWith('~') ? path.slice(1) : `/api/v1${path}`), {
      method,
      redirect: 'manual',
      headers: {
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...this.headers,
        ...headers,
      },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text && response.headers.get('content-type')?.startsWith('application/json');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }

  /** The body of a 2xx response; throws on any other. */
  async ok(method: string, path: string, body?: unknown) {
    const response = await this.call(method, path, body);
    if (response.status >= 300) throw new Error(`${method} ${path}: ${response.status} ${response.text}`);
    return response.body;
  }

  /** The status and error code, as in `409 review_already_decided`. */
  async refusal(method: string, path: string, body?: unknown) {
    const response = await this.call(method, path, body);
    return `${response.status} ${response.body?.error?.code}`;
  }

  submit(request: object = {}) {
    return this.ok('POST', '/reviews', { template: 'email-review', payload: EMAIL, ...request });
  }

  review(id: string) {
    return this.ok('GET', `/reviews/${id}`);
  }

  decide(id: string, decision = 'approved', more: object = {}) {
    return this.ok('POST', `/reviews/${id}/decide`, { decision, ...more });
  }

  wait(id: string) {
    return this.ok('GET', `/reviews/${id}/wait?timeout=30`);
  }

  async deliveries(query: string) {
    return (await this.ok('GET', `/webhooks/deliveries?${query}`)).items;
  }
}
