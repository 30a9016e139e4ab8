import { ChevronRight, Menu as MenuIcon } from 'lucide-react';
import { useEffect, useId } from 'react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { IconButton, Store } from '../ui/index.js';

/** On a narrow screen the navigation is a drawer. */
export const drawerOpen = new Store(false);

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    if (title === undefined) return;
    document.title = `${title} · Countersign`;
    return () => void (document.title = 'Countersign');
  }, [title]);
}

export function DrawerButton(): ReactNode {
  return (
    <IconButton
      className="drawer-button"
      icon={MenuIcon}
      label="Open navigation"
      onClick={() => drawerOpen.set(true)}
    />
  );
}

interface PageProps {
  title: string;
  /** The page above this one. */
  parent?: { href: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, actions, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className="page">
      <header className="bar">
        <DrawerButton />
        {parent && (
          <>
            <Link className="crumb" href={parent.href}>
              {parent.label}
            </Link>
            <ChevronRight className="muted" />
          </>
        )}
        <h1 className="grow truncate">{title}</h1>
        {actions}
      </header>
      <div className="scroller" tabIndex={0}>
        <div className="page-body">{children}</div>
      </div>
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <header className="row wrap">
        <div className="grow">
          <h2 id={id}>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}
