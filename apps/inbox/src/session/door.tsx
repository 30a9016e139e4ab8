import type { ReactNode } from 'react';
import logo from '../shell/logo.svg';
import { useTitle } from '../shell/page.js';
import { Button, ErrorNotice } from '../ui/index.js';
import './door.css';

/** A page for someone who is not signed in. */
export function Door({
  title,
  lead,
  children,
}: {
  title: string;
  lead?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  useTitle(title);
  return (
    <main className="door stack">
      <header>
        <img src={logo} alt="" width={40} height={40} />
        <h1>{title}</h1>
        {lead && <p className="muted">{lead}</p>}
      </header>
      {children}
    </main>
  );
}

interface DoorFormProps {
  label: string;
  command: { mutate: (values: object) => void; isPending: boolean; error: Error | null };
  children: ReactNode;
}

/** Sends its filled fields by name. */
export function DoorForm({ label, command, children }: DoorFormProps): ReactNode {
  return (
    <form
      className="stack"
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        command.mutate(
          Object.fromEntries([...new FormData(event.currentTarget)].filter(([, value]) => value !== '')),
        );
      }}
    >
      {children}
      <ErrorNotice error={command.error} />
      <Button type="submit" variant="primary" disabled={command.isPending}>
        {label}
      </Button>
    </form>
  );
}
