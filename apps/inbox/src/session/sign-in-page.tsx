import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { api, apiUrl, useApi, useCommand } from '../api/index.js';
import { Field, Input, Loaded, Notice } from '../ui/index.js';
import { Door, DoorForm } from './door.js';
import { enter } from './session.js';

const PROVIDER_ERRORS = new Map([
  ['not_invited', 'That account has not been invited. Ask an administrator to invite your email address.'],
  ['email_not_verified', 'Your identity provider has not verified your email address.'],
  ['provider_unavailable', 'The identity provider cannot be reached. Try again shortly.'],
]);

/** Only a page of this app, so that a crafted link cannot send someone elsewhere after they sign in. */
function ownPath(next: string | null): string {
  const { origin, pathname, search } = URL.parse(next ?? '/', location.origin) ?? {};
  return origin === location.origin && !pathname?.startsWith('//') ? `${pathname}${search}` : '/';
}

export default function SignInPage(): ReactNode {
  const [params] = useSearchParams();
  const next = ownPath(params.get('next'));
  const error = params.get('error');
  const options = useApi<{ password: boolean; oidc: boolean }>('/auth/options');
  const signIn = useCommand((values: object) => api.post('/auth/sign-in', values), {
    inlineError: true,
    onSuccess: () => enter(next),
  });
  return (
    <Door title="Sign in to Countersign">
      {error && (
        <Notice tone="bad" role="alert">
          {PROVIDER_ERRORS.get(error) ?? 'Single sign-on did not complete. Try again.'}
        </Notice>
      )}
      <Loaded query={options}>
        {({ password, oidc }) => (
          <>
            {oidc && (
              <a className="button" href={apiUrl('/auth/oidc/start', { next })}>
                Continue with single sign-on
              </a>
            )}
            {oidc && password && <p className="muted">or</p>}
            {password && (
              <>
                <DoorForm label="Sign in" command={signIn}>
                  <Field label="Email">
                    <Input name="email" type="email" autoComplete="username" required autoFocus />
                  </Field>
                  <Field label="Password">
                    <Input name="password" type="password" autoComplete="current-password" required />
                  </Field>
                </DoorForm>
                <p className="muted small">
                  No password yet, or lost it? An administrator can send you a link. On a first start, the
                  server prints one.
                </p>
              </>
            )}
          </>
        )}
      </Loaded>
    </Door>
  );
}
