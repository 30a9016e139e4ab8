import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSession } from '../session/session.js';
import { Page } from '../shell/page.js';
import { EmptyState } from '../ui/index.js';

export default function NoAccess(): ReactNode {
  return (
    <Page title="No access">
      <EmptyState icon={Lock} title={`This page is not open to ${useSession().role}s`}>
        <p>An administrator of this project can change your role.</p>
        <Link href="/">Go to the inbox</Link>
      </EmptyState>
    </Page>
  );
}
