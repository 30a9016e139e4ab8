import type { Page } from '@countersign/contracts';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useApi, useCommand } from '../../api/index.js';
import { enter, useSession } from '../../session/session.js';
import { Section } from '../../shell/page.js';
import { Badge, Button, Field, Input, Loaded, RelativeTime, Table } from '../../ui/index.js';
import { CommandDialog, Named, textOf, useDialog } from '../kit/index.js';
import { IssuedKeySecrets } from './issued-key.js';
import type { IssuedKey } from './issued-key.js';
import type { Project } from './project.js';

function NewProject({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <CommandDialog
      title="New project"
      action="Create project"
      run={(form) => api.post<{ admin_key: IssuedKey }>('/projects', { name: textOf(form, 'name') })}
      reveal={({ admin_key }) => ({
        title: 'The project’s administrator key',
        content: <IssuedKeySecrets issued={admin_key} />,
      })}
      onClose={onClose}
    >
      <Field label="Name" hint="It gets its own reviews, templates, keys, people and log.">
        <Input name="name" required autoComplete="off" />
      </Field>
    </CommandDialog>
  );
}

export function Projects(): ReactNode {
  const session = useSession();
  const [dialog, open] = useDialog();
  const switchTo = useCommand((project_id: string) => api.post('/auth/project', { project_id }), {
    onSuccess: () => enter('/settings'),
  });
  const standing = ({ id }: Project): ReactNode => {
    if (id === session.project.id) return <Badge tone="accent">Current</Badge>;
    if (!session.projects.some((joined) => joined.id === id))
      return <span className="muted">Not a member</span>;
    return (
      <Button compact onClick={() => switchTo.mutate(id)}>
        Switch
      </Button>
    );
  };
  return (
    <Section
      title="All projects"
      description="The first project’s administrators can see and create the others."
      actions={
        <Button icon={Plus} onClick={() => open((close) => <NewProject onClose={close} />)}>
          New project
        </Button>
      }
    >
      <Loaded query={useApi<Page<Project>>('/projects')}>
        {({ items }) => (
          <Table
            label="Projects"
            rows={items}
            rowKey={({ id }) => id}
            columns={[
              { header: 'Project', cell: ({ name, slug }) => <Named detail={slug}>{name}</Named> },
              { header: 'Created', cell: ({ created_at }) => <RelativeTime at={created_at} /> },
              { header: 'Membership', cell: standing, end: true, unlabelled: true },
            ]}
          />
        )}
      </Loaded>
      {dialog}
    </Section>
  );
}
