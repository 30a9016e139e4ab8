import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useState } from 'react';
import { useParams } from 'wouter';
import { api, ApiError, keepExact, useCommand } from '../api/index.js';
import type { Proposal } from '../review/review.js';
import { Door, DoorForm } from '../session/door.js';
import { Button, Field, Input, Loading } from '../ui/index.js';
import { SignerForm } from './signer-form.js';

/** A signer has no event stream. */
const POLL_MS = 5000;

interface Visit {
  email_hint: string | null;
  expires_at: string;
  can_ask_questions: boolean;
  /** Absent until they have entered their code. */
  proposal?: Proposal;
}

async function readVisit(path: string): Promise<Visit> {
  const json = await api.exact(path);
  const review = json.members.get('review');
  return {
    ...(json.approximate as Visit),
    proposal: review?.kind === 'object' ? keepExact<Proposal>(review, ['payload', 'details']) : undefined,
  };
}

function CodeDoor({ path, hint }: { path: string; hint: string | null }): ReactNode {
  const [sent, setSent] = useState(false);
  const send = useCommand(() => api.post(`${path}/code`), { onSuccess: () => setSent(true) });
  const verify = useCommand((values: object) => api.post(`${path}/verify`, values), { inlineError: true });
  return (
    <Door
      title="Confirm that it is you"
      lead={sent ? `We have emailed a code to ${hint}.` : `To open this request, get a code at ${hint}.`}
    >
      {sent && (
        <DoorForm label="Open the request" command={verify}>
          <Field label="Six-digit code">
            <Input name="code" inputMode="numeric" autoComplete="one-time-code" required autoFocus />
          </Field>
        </DoorForm>
      )}
      <Button variant={sent ? 'ghost' : 'primary'} disabled={send.isPending} onClick={() => send.mutate()}>
        {sent ? 'Send another code' : 'Email me a code'}
      </Button>
      {!sent && (
        <Button variant="ghost" onClick={() => setSent(true)}>
          I have a code
        </Button>
      )}
    </Door>
  );
}

export default function SignerPage(): ReactNode {
  const path = `/links/${encodeURIComponent(useParams<{ token: string }>().token)}`;
  const [farewell, setFarewell] = useState<string>();
  const isClosed = (error: Error | null): boolean =>
    error instanceof ApiError && [404, 410].includes(error.status);
  const { data, error } = useQuery({
    queryKey: [path],
    queryFn: () => readVisit(path),
    enabled: !farewell,
    refetchInterval: ({ state }) => !isClosed(state.error) && POLL_MS,
  });
  if (farewell) return <Door title={farewell} lead="Thank you. You can close this page." />;
  if (error && (!data || isClosed(error)))
    return (
      <Door
        title={isClosed(error) ? 'This link is closed' : 'This request cannot be shown'}
        lead={error.message}
      />
    );
  if (!data) return <Loading />;
  if (!data.proposal) return <CodeDoor path={path} hint={data.email_hint} />;
  return (
    <SignerForm
      path={path}
      proposal={data.proposal}
      linkExpiresAt={data.expires_at}
      canAsk={data.can_ask_questions}
      onDone={setFarewell}
    />
  );
}
