import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { Refused } from '@countersign/contracts';
import { LRUCache } from 'lru-cache';
import type { Allowlist } from './allowlist.js';
import { bareHost, checkAddresses, checkUrl, notAllowed } from './callback-rules.js';

export type Resolver = (host: string) => Promise<string[]>;

export const systemResolver: Resolver = async (host) =>
  (await lookup(host, { all: true })).map(({ address }) => address);

const LOOKUP_PATIENCE_MS = 2000;

/** Checks an outbound URL when it is given to us. Each connection checks again, in its own lookup. */
export class CallbackGuard {
  private readonly addresses: LRUCache<string, string[]>;

  constructor(
    private readonly allow: Allowlist,
    resolve: Resolver = systemResolver,
  ) {
    this.addresses = new LRUCache({
      max: 1000,
      ttl: 5000,
      ignoreFetchAbort: true,
      // A receiver's DNS being down must not lose the request: its deliveries are checked and retried.
      fetchMethod: (host) =>
        Promise.race([resolve(host).catch(() => []), delay(LOOKUP_PATIENCE_MS, [], { ref: false })]),
    });
  }

  /** `param` names the request's field in the refusal. */
  async check(text: string, projectHosts: readonly string[], param: string): Promise<Refused | undefined> {
    const refusal = await this.refusalOf(text, projectHosts);
    return refusal && { refused: { ...refusal.refused, param } };
  }

  private async refusalOf(text: string, projectHosts: readonly string[]): Promise<Refused | undefined> {
    if (!URL.canParse(text)) return notAllowed('is not an absolute URL.');
    const url = new URL(text);
    const host = bareHost(url);
    const refusal = checkUrl(url, this.allow, projectHosts);
    if (refusal || isIP(host) || this.allow.hasHost(host)) return refusal;
    return checkAddresses(url.protocol, host, (await this.addresses.fetch(host)) ?? [], this.allow);
  }
}
