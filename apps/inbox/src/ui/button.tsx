import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  compact?: boolean;
  icon?: LucideIcon;
  /** The key that does the same, as a hint. The caller binds it. */
  shortcut?: string;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'secondary', compact, icon: Icon, shortcut, className, children, ...rest } = props;
  return (
    <button
      type="button"
      className={clsx('button', variant, { compact }, className)}
      aria-keyshortcuts={shortcut}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </button>
  );
}

export function IconButton({
  label,
  className,
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Button
      variant="ghost"
      className={clsx('square', className)}
      aria-label={label}
      title={label}
      {...rest}
    />
  );
}
