import { ExactJson } from '@countersign/contracts/json';
import { History, ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { JsonView } from '../../content/json-view.js';
import { Text } from '../../content/text.js';
import { Dialog, Facts, formatTime } from '../../ui/index.js';
import { inWords } from '../kit/index.js';
import type { AuditEntry } from './entry.js';

export function EntryDialog({ entry, onClose }: { entry: AuditEntry; onClose: () => void }): ReactNode {
  const { position, action, actor, resource_type, resource_id, details, signature, created_at } = entry;
  return (
    <Dialog title={action} wide onClose={onClose}>
      <Facts
        facts={[
          ['Actor', <Text>{actor}</Text>],
          ['Time', formatTime(created_at)],
          [inWords(resource_type), <code>{resource_id}</code>],
          ['Position', position],
          ['Leaf hash', <code>{signature}</code>],
        ]}
      />
      <div className="row wrap">
        {resource_type === 'review' && (
          <Link className="button" href={`/audit/reviews/${resource_id}?position=${position}`}>
            <History /> Replay the review
          </Link>
        )}
        <Link className="button" href={`/audit?resource_id=${resource_id}`} onClick={onClose}>
          <ListFilter /> All its events
        </Link>
      </div>
      {Object.keys(details).length > 0 && (
        <div className="card audit-details">
          <JsonView value={ExactJson.of(details)} />
        </div>
      )}
    </Dialog>
  );
}
