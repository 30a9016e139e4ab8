import { ChevronsUpDown, Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../session/session.js';
import { Avatar, Menu, MenuChoices, useStore } from '../ui/index.js';
import { theme } from './theme.js';

const THEMES = [
  { value: 'system', label: 'Same as the system', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

export function AccountMenu(): ReactNode {
  const { person } = useSession();
  const trigger = (
    <button type="button" className="navigation-entry">
      <Avatar name={person.email} />
      <span className="grow truncate">{person.name ?? person.email}</span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuChoices label="Theme" value={useStore(theme)} options={THEMES} onChange={theme.set} />
    </Menu>
  );
}
