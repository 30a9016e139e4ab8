import { isIP } from 'node:net';
import type { LookupFunction } from 'node:net';
import { RefusalError } from '@countersign/contracts';
import { checkAddresses } from '@countersign/runtime';
import type { Allowlist, Resolver } from '@countersign/runtime';

/** The connection dials what this returns, so a name cannot resolve one way for the check and another for the dial. */
export function pinnedLookup(protocol: string, allow: Allowlist, resolve: Resolver): LookupFunction {
  return (host, _options, done) => {
    resolve(host).then(
      (addresses) => {
        const refusal = checkAddresses(protocol, host, addresses, allow);
        if (refusal) done(new RefusalError(refusal), []);
        else
          done(
            null,
            addresses.map((address) => ({ address, family: isIP(address) })),
          );
      },
      (error: NodeJS.ErrnoException) => done(error, []),
    );
  };
}
