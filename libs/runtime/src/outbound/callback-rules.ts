import { refuse } from '@countersign/contracts';
import type { Refused } from '@countersign/contracts';
import ipaddr from 'ipaddr.js';
import { matchesHost } from './allowlist.js';
import type { Allowlist } from './allowlist.js';

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
const REMEDY = 'To reach it anyway, add its host or CIDR to COUNTERSIGN_CALLBACK_ALLOW.';

export function notAllowed(reason: string): Refused {
  return refuse('invalid', 'callback_url_not_allowed', `The callback URL ${reason}`);
}

export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[(.*)\]$/, '$1');
}

/** The rules that need no lookup. `projectHosts` is the project's own restriction, if it has one. */
export function checkUrl(url: URL, allow: Allowlist, projectHosts: readonly string[]): Refused | undefined {
  const host = bareHost(url);
  if (url.protocol !== 'https:' && url.protocol !== 'http:') {
    return notAllowed('must use HTTPS, or HTTP to a host in COUNTERSIGN_CALLBACK_ALLOW.');
  }
  if (url.username || url.password) {
    return notAllowed(
      'must not contain a user name or password, whatever COUNTERSIGN_CALLBACK_ALLOW says. Verify the signature instead.',
    );
  }
  if (projectHosts.length > 0 && !projectHosts.some((pattern) => matchesHost(pattern, host))) {
    return notAllowed(
      'does not match the project’s callback_hosts setting, which applies on top of COUNTERSIGN_CALLBACK_ALLOW.',
    );
  }
  if (ipaddr.isValid(host)) return checkAddresses(url.protocol, host, [host], allow);
  const mayBeAllowed = allow.hasHost(host) || allow.hasNetworks;
  return url.protocol === 'http:' && !mayBeAllowed ? plainHttp() : undefined;
}

/** Every address must pass, since a connection may use any of them. */
export function checkAddresses(
  protocol: string,
  host: string,
  addresses: readonly string[],
  allow: Allowlist,
): Refused | undefined {
  if (allow.hasHost(host)) return undefined;
  const unlisted = addresses
    .map((address) => ipaddr.process(address))
    .filter((address) => !allow.hasAddress(address));
  if (!unlisted.every(isPublic)) return notAllowed(`must resolve to a public address. ${REMEDY}`);
  return protocol === 'http:' && (unlisted.length > 0 || addresses.length === 0) ? plainHttp() : undefined;
}

function plainHttp(): Refused {
  return notAllowed(`must use HTTPS. ${REMEDY}`);
}

function isPublic(address: ipaddr.IPv4 | ipaddr.IPv6): boolean {
  return address.range() === 'unicast' && (address instanceof ipaddr.IPv4 || address.match(GLOBAL_IPV6));
}
