import type { Scope } from '@countersign/contracts';
import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';

export interface PageRoute {
  /** A wouter pattern, such as `/runs/:id`. The page reads it with `useParams`. */
  path: string;
  /** Use `lazy`, so that the page stays out of the first load. */
  page: ComponentType;
}

export interface NavigationEntry {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Shown only to those who have it. */
  scope?: Scope;
}

export interface NavigationGroup {
  label: string;
  entries: NavigationEntry[];
}

/** What the console adds to the pages for reviewing. */
export interface Extension {
  routes: PageRoute[];
  navigation: NavigationGroup[];
  /** Shown under a review's timeline. */
  ReviewHistory?: ComponentType<{ reviewId: string }>;
}
