import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge.js';

export const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  /** `alert` interrupts a screen reader; `status` waits its turn. */
  role?: 'alert' | 'status';
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({
  tone = 'neutral',
  icon: Icon = TONE_ICONS[tone],
  role,
  action,
  children,
}: NoticeProps): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={role}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null | undefined }): ReactNode {
  return (
    error && (
      <Notice tone="bad" role="alert">
        {error.message}
      </Notice>
    )
  );
}

export function EmptyState({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty-state">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading(): ReactNode {
  return <span className="loading" role="progressbar" aria-label="Loading" />;
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: Error | null };
  children: (data: T) => ReactNode;
}

/** A query's data, or else its error, or else a spinner. */
export function Loaded<T>({ query: { data, error }, children }: LoadedProps<T>): ReactNode {
  if (data !== undefined) return children(data);
  return error ? <ErrorNotice error={error} /> : <Loading />;
}
