import { clsx } from 'clsx';
import { Check } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

interface MenuProps {
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

// Not modal, which would inject a style sheet that the content security policy refuses. No portal, so it works in a dialog.
export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, children, ...rest }: MenuItemProps): ReactNode {
  return (
    <DropdownMenu.Item className={clsx({ danger })} {...rest}>
      {Icon && <Icon />}
      <span className="grow truncate">{children}</span>
    </DropdownMenu.Item>
  );
}

interface MenuChoicesProps<T> {
  label: string;
  value: T;
  options: readonly { value: T; label: string; icon?: LucideIcon }[];
  onChange: (value: T) => void;
}

export function MenuChoices<T extends string>({
  label,
  value,
  options,
  onChange,
}: MenuChoicesProps<T>): ReactNode {
  return (
    <DropdownMenu.RadioGroup
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as T)}
    >
      <DropdownMenu.Label className="menu-label">{label}</DropdownMenu.Label>
      {options.map(({ icon: Icon, ...option }) => (
        <DropdownMenu.RadioItem key={option.value} value={option.value}>
          {Icon && <Icon />}
          <span className="grow truncate">{option.label}</span>
          {option.value === value && <Check />}
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}

export const MenuSeparator = DropdownMenu.Separator;
