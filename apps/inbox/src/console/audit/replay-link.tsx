import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSession } from '../../session/session.js';

export default function ReplayLink({ reviewId }: { reviewId: string }): ReactNode {
  if (!useSession().may('audit:read')) return null;
  return (
    <div>
      <Link className="button compact" href={`/audit/reviews/${reviewId}`}>
        <History /> Replay from the log
      </Link>
    </div>
  );
}
