import { lazy, Suspense } from 'react';
import type { ReactNode } from 'react';
import { CrashGuard } from '../shell/crash-guard.js';
import { hasHidden } from './hidden-characters.js';
import { Prose } from './text.js';

const Rendered = lazy(() => import('./rendered-markdown.js'));

/** Parsing some texts takes quadratic time, and would freeze the page. */
const LONGEST_RENDERED = 30_000;

export function canRender(markdown: string): boolean {
  return markdown.length <= LONGEST_RENDERED && !hasHidden(markdown);
}

/** Formatted where that hides nothing, and otherwise as it was written. */
export function Markdown({ children }: { children: string }): ReactNode {
  const source = <Prose>{children}</Prose>;
  if (!canRender(children)) return source;
  return (
    <CrashGuard key={children} instead={source}>
      <Suspense fallback={source}>
        <Rendered>{children}</Rendered>
      </Suspense>
    </CrashGuard>
  );
}
