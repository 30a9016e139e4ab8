import { Image, Video } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '../ui/index.js';
import { followable, OutsideLink } from './outside-link.js';

interface MediaProps {
  kind: 'image' | 'video';
  address: string;
  description?: string;
}

/** Fetching tells a host that the review was opened, so it waits for a click. Spans only: Markdown puts it in a paragraph. */
export function Media({ kind, address, description }: MediaProps): ReactNode {
  const [wanted, setWanted] = useState<string>();
  const [broken, setBroken] = useState<string>();
  const embedded = address.startsWith(`data:${kind}/`);
  const host = followable(address)?.host;
  const shown = (embedded || wanted === address) && broken !== address;
  const source = { src: address, onError: () => setBroken(address) };
  return (
    <span className="media">
      {shown &&
        (kind === 'image' ? (
          <img {...source} alt={description ?? 'The submitted image'} />
        ) : (
          <video {...source} controls preload="metadata" />
        ))}
      {broken === address && <span className="field-error">This {kind} could not be loaded.</span>}
      {host && wanted !== address && (
        <Button icon={kind === 'image' ? Image : Video} onClick={() => setWanted(address)}>
          Load {kind} from {host}
        </Button>
      )}
      {!(embedded && shown) && (
        <span className="small">
          <OutsideLink address={address} />
        </span>
      )}
    </span>
  );
}
