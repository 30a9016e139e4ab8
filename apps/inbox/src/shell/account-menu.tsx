import { ChevronsUpDown, Keyboard, KeyRound, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { api, useCommand } from '../api/index.js';
import { forgetDrafts } from '../review/draft.js';
import { PasswordDialog } from '../session/password-dialog.js';
import { enter, useSession } from '../session/session.js';
import { Avatar, Menu, MenuChoices, MenuItem, MenuSeparator, useStore } from '../ui/index.js';
import { shortcutsOpen } from './shortcuts-dialog.js';
import { theme } from './theme.js';

const THEMES = [
  { value: 'system', label: 'Same as the system', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

export function AccountMenu(): ReactNode {
  const { person, project, projects, role, has_password } = useSession();
  const [changingPassword, setChangingPassword] = useState(false);
  const switchTo = useCommand((project_id: string) => api.post('/auth/project', { project_id }), {
    onSuccess: () => enter(),
  });
  const signOut = useCommand(() => api.post('/auth/sign-out'), {
    onSuccess: () => {
      forgetDrafts();
      enter('/sign-in');
    },
  });
  const trigger = (
    <button type="button" className="navigation-entry" aria-label={`Account: ${person.name ?? person.email}`}>
      <Avatar name={person.email} />
      <span className="grow truncate">{person.name ?? person.email}</span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger} align="start">
        <p className="menu-label">
          {person.email} · {role}
        </p>
        <MenuSeparator />
        {projects.length > 1 && (
          <>
            <MenuChoices
              label="Project"
              value={project.id}
              options={projects.map(({ id, name }) => ({ value: id, label: name }))}
              onChange={switchTo.mutate}
            />
            <MenuSeparator />
          </>
        )}
        <MenuChoices label="Theme" value={useStore(theme)} options={THEMES} onChange={theme.set} />
        <MenuSeparator />
        <MenuItem icon={Keyboard} onSelect={() => shortcutsOpen.set(true)}>
          Keyboard shortcuts
        </MenuItem>
        {has_password && (
          <MenuItem icon={KeyRound} onSelect={() => setChangingPassword(true)}>
            Change password
          </MenuItem>
        )}
        <MenuItem icon={LogOut} onSelect={() => signOut.mutate()}>
          Sign out
        </MenuItem>
      </Menu>
      {changingPassword && <PasswordDialog onClose={() => setChangingPassword(false)} />}
    </>
  );
}
