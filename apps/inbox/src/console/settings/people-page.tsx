import type { Page as List, Role } from '@countersign/contracts';
import { KeyRound, Plus, UserCog, UserMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useApi } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { useSession } from '../../session/session.js';
import { Page, Section } from '../../shell/page.js';
import {
  Avatar,
  Badge,
  Button,
  Field,
  formatTime,
  Input,
  Loaded,
  MenuItem,
  RelativeTime,
  Table,
} from '../../ui/index.js';
import { CommandDialog, Named, NONE, RowMenu, Secret, Status, textOf, useDialog } from '../kit/index.js';
import type { OpenDialog } from '../kit/index.js';

interface Person {
  id: string;
  email: string;
  name: string | null;
  role: Role;
  status: 'invited' | 'active';
  last_sign_in_at: string | null;
}

interface Welcome extends Person {
  link: string;
  link_expires_at: string;
  emailed: boolean;
}

const PEOPLE = '/settings/people';

const ROLES: Record<Role, { label: string; does: string }> = {
  reviewer: { label: 'Reviewer', does: 'Decides reviews, and shares them with outside signers' },
  auditor: { label: 'Auditor', does: 'Reads reviews and the log, and changes nothing' },
  admin: { label: 'Administrator', does: 'Does all of that, and manages settings, keys and people' },
};

function RoleChoice({ chosen }: { chosen: Role }): ReactNode {
  return (
    <fieldset className="choice-group">
      <legend>Role</legend>
      <div className="field">
        {Object.entries(ROLES).map(([role, { label, does }]) => (
          <label key={role} className="checkbox">
            <input type="radio" name="role" value={role} defaultChecked={role === chosen} />
            <span>
              {label} <span className="muted small">{does}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function revealLink({ email, link, link_expires_at, emailed }: Welcome): {
  title: string;
  content: ReactNode;
} {
  return {
    title: emailed ? 'The link is on its way' : 'Pass this link on',
    content: (
      <>
        <p>
          It lets <Text>{email}</Text> set a password. It works once, until {formatTime(link_expires_at)}, and
          is not shown again.
        </p>
        <Secret label="Link">{link}</Secret>
      </>
    ),
  };
}

function Invite({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <CommandDialog
      title="Invite someone"
      action="Invite"
      run={(form) => api.post<Welcome>(PEOPLE, { email: textOf(form, 'email'), role: form.get('role') })}
      reveal={revealLink}
      onClose={onClose}
    >
      <Field label="Email">
        <Input name="email" type="email" required autoComplete="off" />
      </Field>
      <RoleChoice chosen="reviewer" />
    </CommandDialog>
  );
}

function PersonMenu({ person, open }: { person: Person; open: OpenDialog }): ReactNode {
  const path = `${PEOPLE}/${person.id}`;
  const email = <Text>{person.email}</Text>;
  const changeRole = (close: () => void): ReactNode => (
    <CommandDialog
      title={<>Change the role of {email}</>}
      action="Change role"
      run={(form) => api.put(path, { role: form.get('role') })}
      done={() => 'Role changed'}
      onClose={close}
    >
      <RoleChoice chosen={person.role} />
    </CommandDialog>
  );
  const newLink = (close: () => void): ReactNode => (
    <CommandDialog
      title={<>A new link for {email}</>}
      action="Issue link"
      run={() => api.post<Welcome>(`${path}/link`)}
      reveal={revealLink}
      onClose={close}
    >
      <p>Whoever opens the link sets this person’s password in this project.</p>
    </CommandDialog>
  );
  const remove = (close: () => void): ReactNode => (
    <CommandDialog
      title={<>Remove {email}?</>}
      action="Remove"
      danger
      run={() => api.delete(path)}
      done={() => 'Removed'}
      onClose={close}
    >
      <p>They are signed out of this project at once. Their decisions stay in the log.</p>
    </CommandDialog>
  );
  return (
    <RowMenu of={person.email}>
      <MenuItem icon={UserCog} onSelect={() => open(changeRole)}>
        Change role
      </MenuItem>
      <MenuItem icon={KeyRound} onSelect={() => open(newLink)}>
        {person.status === 'invited' ? 'Invite again' : 'Reset password'}
      </MenuItem>
      <MenuItem icon={UserMinus} danger onSelect={() => open(remove)}>
        Remove
      </MenuItem>
    </RowMenu>
  );
}

export default function PeoplePage(): ReactNode {
  const { person: self } = useSession();
  const [dialog, open] = useDialog();
  const who = ({ id, name, email, role, status }: Person): ReactNode => (
    <div className="row">
      <Avatar name={email} />
      <Named detail={name && email} onPhone={<Badge>{ROLES[role].label}</Badge>}>
        <Text>{name ?? email}</Text> {id === self.id && <span className="muted">(you)</span>}
        {status === 'invited' && <Status>{status}</Status>}
      </Named>
    </div>
  );
  return (
    <Page
      title="People"
      actions={
        <Button variant="primary" icon={Plus} onClick={() => open((close) => <Invite onClose={close} />)}>
          Invite someone
        </Button>
      }
    >
      <Section title="Members" description="A role holds in this project alone.">
        <Loaded query={useApi<List<Person>>(PEOPLE)}>
          {({ items }) => (
            <Table
              label="People"
              rows={items}
              rowKey={({ id }) => id}
              columns={[
                { header: 'Person', cell: who },
                { header: 'Role', cell: ({ role }) => ROLES[role].label, wideOnly: true },
                {
                  header: 'Last sign-in',
                  cell: ({ last_sign_in_at: at }) => (at ? <RelativeTime at={at} /> : NONE),
                  wideOnly: true,
                },
                {
                  header: 'Actions',
                  cell: (person) => <PersonMenu person={person} open={open} />,
                  end: true,
                  unlabelled: true,
                },
              ]}
            />
          )}
        </Loaded>
      </Section>
      {dialog}
    </Page>
  );
}
