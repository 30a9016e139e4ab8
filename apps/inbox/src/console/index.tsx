import type { Scope } from '@countersign/contracts';
import {
  Activity,
  Bell,
  Bot,
  ChartColumn,
  KeyRound,
  LayoutTemplate,
  ScanSearch,
  ScrollText,
  Settings,
  Users,
  Webhook,
  Workflow,
} from 'lucide-react';
import { lazy } from 'react';
import type { ComponentType, ReactNode } from 'react';
import { useSession } from '../session/session.js';
import type { Extension, NavigationEntry, PageRoute } from '../shell/extension.js';

type Load = () => Promise<{ default: ComponentType }>;

interface Place extends NavigationEntry {
  scope: Scope;
  page: Load;
  /** Pages beneath it, by the rest of their path. */
  beneath?: Record<string, Load>;
}

const PLACES: Record<string, Place[]> = {
  Workflows: [
    {
      href: '/runs',
      label: 'Runs',
      icon: Workflow,
      scope: 'reviews:read',
      page: () => import('./workflows/runs-page.js'),
      beneath: { '/:id': () => import('./workflows/run-page.js') },
    },
    {
      href: '/agents',
      label: 'Agents',
      icon: Bot,
      scope: 'reviews:read',
      page: () => import('./workflows/agents-page.js'),
      beneath: { '/:id': () => import('./workflows/agent-page.js') },
    },
    {
      href: '/spot-checks',
      label: 'Spot checks',
      icon: ScanSearch,
      scope: 'reviews:read',
      page: () => import('./workflows/spot-checks-page.js'),
    },
  ],
  Operations: [
    {
      href: '/health',
      label: 'Health',
      icon: Activity,
      scope: 'callbacks.manage',
      page: () => import('./health/health-page.js'),
      beneath: { '/deliveries/:id': () => import('./health/delivery-page.js') },
    },
    {
      href: '/stats',
      label: 'Stats',
      icon: ChartColumn,
      scope: 'stats:read',
      page: () => import('./stats/stats-page.js'),
    },
    {
      href: '/audit',
      label: 'Audit',
      icon: ScrollText,
      scope: 'audit:read',
      page: () => import('./audit/audit-page.js'),
      beneath: { '/reviews/:id': () => import('./audit/replay-page.js') },
    },
  ],
  Settings: [
    {
      href: '/settings',
      label: 'Project',
      icon: Settings,
      scope: 'admin',
      page: () => import('./settings/project-page.js'),
    },
    {
      href: '/settings/templates',
      label: 'Templates',
      icon: LayoutTemplate,
      scope: 'templates:write',
      page: () => import('./templates/templates-page.js'),
      beneath: { '/:id': () => import('./templates/template-page.js') },
    },
    {
      href: '/settings/people',
      label: 'People',
      icon: Users,
      scope: 'admin',
      page: () => import('./settings/people-page.js'),
    },
    {
      href: '/settings/keys',
      label: 'API keys',
      icon: KeyRound,
      scope: 'admin',
      page: () => import('./settings/keys-page.js'),
    },
    {
      href: '/settings/webhooks',
      label: 'Webhooks',
      icon: Webhook,
      scope: 'admin',
      page: () => import('./settings/webhooks-page.js'),
    },
    {
      href: '/settings/notifications',
      label: 'Notifications',
      icon: Bell,
      scope: 'admin',
      page: () => import('./settings/notifications-page.js'),
    },
  ],
};

const NoAccess = lazy(() => import('./no-access.js'));

function routesOf({ href, scope, page, beneath }: Place): PageRoute[] {
  return Object.entries({ '': page, ...beneath }).map(([rest, load]) => {
    const Content = lazy(load);
    const Guarded = (): ReactNode => (useSession().may(scope) ? <Content /> : <NoAccess />);
    return { path: href + rest, page: Guarded };
  });
}

/** The pages for running Countersign. This file is in the first load, so it imports each page lazily. */
export const consolePages: Extension = {
  routes: Object.values(PLACES).flat().flatMap(routesOf),
  navigation: Object.entries(PLACES).map(([label, entries]) => ({ label, entries })),
  ReviewHistory: lazy(() => import('./audit/replay-link.js')),
};
