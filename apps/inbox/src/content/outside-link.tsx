import type { ReactNode } from 'react';
import { Text } from './text.js';

/** Only a whole web or mail address can be followed. A relative one would point into the inbox itself. */
export function followable(address: string): URL | undefined {
  const url = /^(https?:\/\/|mailto:)/i.test(address) ? URL.parse(address) : null;
  return url ?? undefined;
}

/** The address is always in sight, so a label cannot disguise it. Any other kind of address is dead text. */
export function OutsideLink({ address, children }: { address: string; children?: ReactNode }): ReactNode {
  const url = followable(address);
  const written = <Text>{address}</Text>;
  const label = children ?? written;
  return (
    <span className="outside-link">
      {url ? (
        <a href={url.href} target="_blank" rel="noreferrer">
          {label}
        </a>
      ) : (
        label
      )}
      {children !== undefined && <span className="muted"> ({written})</span>}
      {url?.host && !address.toLowerCase().startsWith(`${url.protocol}//${url.host}`) && (
        <span className="muted"> goes to {url.host}</span>
      )}
    </span>
  );
}
