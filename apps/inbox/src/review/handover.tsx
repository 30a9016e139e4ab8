import type { Page } from '@countersign/contracts';
import { Hand, Link2, UserRound } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { api, useApi, useCommand } from '../api/index.js';
import { useSession } from '../session/session.js';
import { Button, Menu, MenuChoices, useShortcut } from '../ui/index.js';
import type { Review } from './review.js';
import { ShareDialog } from './share-dialog.js';

const GROUPS = [
  { value: '', label: 'Anyone' },
  { value: 'role:reviewer', label: 'Any reviewer' },
  { value: 'role:admin', label: 'Any admin' },
];

function Assignees({
  review: { assignee },
  onChoose,
}: {
  review: Review;
  onChoose: (assignee: string) => void;
}): ReactNode {
  const people = useApi<Page<{ email: string; name: string | null }>>('/people').data?.items ?? [];
  const options = people.map(({ email, name }) => ({
    value: email,
    label: name ? `${name} · ${email}` : email,
  }));
  return (
    <MenuChoices
      label="Assign to"
      value={assignee?.toLowerCase() ?? ''}
      options={[...GROUPS, ...options]}
      onChange={onChoose}
    />
  );
}

/** Claiming, assigning and sharing an undecided review. */
export function Handover({ review }: { review: Review }): ReactNode {
  const { id, barred, claimed_by, chain_run_id, oversight, template } = review;
  const { person, role, may } = useSession();
  const [sharing, setSharing] = useState(false);
  const claim = useCommand(() => api.post(`/reviews/${id}/${claimed_by ? 'release' : 'claim'}`));
  const assign = useCommand((assignee: string) =>
    api.post(`/reviews/${id}/reassign`, assignee ? { assignee } : {}),
  );
  const mayClaim = claimed_by ? claimed_by === person.email || role === 'admin' : !barred;
  useShortcut('i', () => claim.mutate(), { enabled: mayClaim });
  const label = (text: string): ReactNode => <span className="button-label">{text}</span>;
  return (
    <>
      {mayClaim && (
        <Button
          variant="ghost"
          icon={Hand}
          aria-keyshortcuts="I"
          title="A claim keeps others from deciding while you work"
          onClick={() => claim.mutate()}
        >
          {label(claimed_by ? 'Release' : 'Claim')}
        </Button>
      )}
      {(role === 'admin' || (!barred && !chain_run_id)) && (
        <Menu
          trigger={
            <Button variant="ghost" icon={UserRound}>
              {label('Assign')}
            </Button>
          }
        >
          <Assignees review={review} onChoose={assign.mutate} />
        </Menu>
      )}
      {may('reviews:share') &&
        !barred &&
        oversight === 'blocking' &&
        template?.enable_review_links !== false && (
          <Button variant="ghost" icon={Link2} onClick={() => setSharing(true)}>
            {label('Share')}
          </Button>
        )}
      {sharing && <ShareDialog id={id} onClose={() => setSharing(false)} />}
    </>
  );
}
