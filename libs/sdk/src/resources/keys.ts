import { path, Resource } from '../transport/transport.js';
import type { CallOptions, Page } from '../transport/transport.js';

export interface ApiKey {
  id: string;
  name: string;
  scopes: string[];
  prefix: string;
  created_at: string;
  revoked_at: string | null;
}

/** Its two secrets are shown only once. */
export interface IssuedKey extends ApiKey {
  key: string;
  callback_signing_secret: string;
}

export class Keys extends Resource {
  /** The key that this client uses. */
  current(
    options?: CallOptions,
  ): Promise<Omit<ApiKey, 'created_at' | 'revoked_at'> & { project_id: string }> {
    return this.transport.request('GET', '/auth/key-info', options);
  }

  list(options?: CallOptions): Promise<Page<ApiKey>> {
    return this.transport.request('GET', '/settings/api-keys', options);
  }

  /** The default scopes are an agent's: it cannot decide. */
  create(body: { name: string; scopes?: string[] }, options?: CallOptions): Promise<IssuedKey> {
    return this.transport.request('POST', '/settings/api-keys', { ...options, body });
  }

  revoke(id: string, options?: CallOptions): Promise<ApiKey> {
    return this.transport.request('DELETE', path`/settings/api-keys/${id}`, options);
  }

  /** What signs the project's webhooks. */
  webhookSecret(options?: CallOptions): Promise<{ secret: string }> {
    return this.transport.request('GET', '/settings/hmac-secret', options);
  }
}
