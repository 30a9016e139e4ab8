import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, title, children }: BadgeProps): ReactNode {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

const AVATAR_TONES: Tone[] = ['accent', 'good', 'warn', 'bad'];

/** Decoration: put the name beside it. */
export function Avatar({ name }: { name: string }): ReactNode {
  const letters = [...name.replace(/^(key|role|system):/, '')];
  const sum = letters.reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return (
    <span
      className="avatar"
      data-tone={AVATAR_TONES[sum % AVATAR_TONES.length]}
      data-initial={letters[0]?.toUpperCase()}
      aria-hidden
    />
  );
}
