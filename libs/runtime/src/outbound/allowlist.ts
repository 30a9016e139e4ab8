import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** `*.example.com` matches its subdomains; anything else matches itself. */
export function matchesHost(pattern: string, host: string): boolean {
  const [wanted = '', given = ''] = [pattern, host].map((name) => name.toLowerCase().replace(/\.$/, ''));
  return wanted.startsWith('*.') ? given.endsWith(wanted.slice(1)) : given === wanted;
}

/** The hosts and networks that an operator lets callbacks reach though they are private or plain HTTP. */
export class Allowlist {
  private readonly hosts: string[] = [];
  private readonly networks: [Address, number][] = [];

  constructor(list: string) {
    for (const entry of list.split(/[\s,]+/).filter(Boolean)) {
      const bare = entry.replace(/^\[(.*)\]$/, '$1');
      if (ipaddr.isValidCIDR(bare)) this.networks.push(ipaddr.parseCIDR(bare));
      else if (ipaddr.isValid(bare)) this.networks.push([ipaddr.parse(bare), bare.includes(':') ? 128 : 32]);
      else if (/^(\*\.)?[\w.-]+$/.test(bare)) this.hosts.push(bare);
      else
        throw new Error(
          `must list host names, addresses or CIDRs, without a scheme or port; "${entry}" is none of these.`,
        );
    }
  }

  get hasNetworks(): boolean {
    return this.networks.length > 0;
  }

  hasHost(host: string): boolean {
    return this.hosts.some((pattern) => matchesHost(pattern, host));
  }

  hasAddress(address: Address): boolean {
    return this.networks.some(
      ([network, bits]) => network.kind() === address.kind() && address.match(network, bits),
    );
  }
}
