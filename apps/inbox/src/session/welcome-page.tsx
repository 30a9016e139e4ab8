import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, useCommand } from '../api/index.js';
import { Field, Input, Notice } from '../ui/index.js';
import { Door, DoorForm } from './door.js';
import { NewPassword } from './new-password.js';
import { enter } from './session.js';

/** The token is in the fragment, which reaches no server's or proxy's log. */
export default function WelcomePage(): ReactNode {
  const token = location.hash.slice(1);
  const accept = useCommand((values: object) => api.post('/auth/accept', { ...values, token }), {
    inlineError: true,
    onSuccess: () => enter(),
  });
  return (
    <Door title="Welcome to Countersign" lead="Choose a password for your account.">
      {token ? (
        <DoorForm label="Set password and sign in" command={accept}>
          <Field label="Your name">
            <Input name="name" autoComplete="name" maxLength={200} autoFocus />
          </Field>
          <NewPassword label="Password" />
        </DoorForm>
      ) : (
        <Notice tone="warn">This link is incomplete. Open it again with everything after the # sign.</Notice>
      )}
      <p className="muted small">
        Already have a password? <Link href="/sign-in">Sign in</Link>
      </p>
    </Door>
  );
}
