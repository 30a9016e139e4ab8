import { Eye, EyeOff, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { api, useApi } from '../../api/index.js';
import { Section } from '../../shell/page.js';
import {
  Button,
  CopyButton,
  Field,
  formatTime,
  IconButton,
  Loaded,
  Notice,
  useClock,
} from '../../ui/index.js';
import { Choice, CommandDialog, useDialog } from '../kit/index.js';

interface SigningSecret {
  secret: string;
  previous_valid_until: string | null;
}

const SECRET = '/settings/hmac-secret';
const OVERLAPS = {
  0: 'Not at all: it has leaked',
  3600: 'For an hour',
  86_400: 'For a day',
  604_800: 'For a week',
};

function Rotate({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <CommandDialog
      title="Rotate the signing secret"
      action="Rotate secret"
      danger
      run={(form) => api.post(`${SECRET}/rotate`, { overlap_seconds: Number(form.get('overlap')) })}
      done={() => 'Secret rotated'}
      onClose={onClose}
    >
      <Field
        label="Keep signing with the old secret too"
        hint="Until then, the webhook-signature header holds a signature from each. After that, a receiver with the old secret refuses deliveries."
      >
        <Choice name="overlap" defaultValue="86400" options={OVERLAPS} />
      </Field>
    </CommandDialog>
  );
}

function CurrentSecret({ secret, previous_valid_until: until }: SigningSecret): ReactNode {
  const [shown, setShown] = useState(false);
  const overlaps = useClock((now) => until !== null && Date.parse(until) > now);
  return (
    <>
      <div className="code-block">
        <pre>{shown ? secret : `whsec_${'•'.repeat(24)}`}</pre>
        <IconButton
          icon={shown ? EyeOff : Eye}
          label={shown ? 'Hide the secret' : 'Show the secret'}
          compact
          onClick={() => setShown(!shown)}
        />
        <CopyButton text={secret} label="Copy the secret" />
      </div>
      {until && overlaps && (
        <Notice tone="accent">The previous secret also signs until {formatTime(until)}.</Notice>
      )}
    </>
  );
}

export function SigningSecret(): ReactNode {
  const [dialog, open] = useDialog();
  return (
    <Section
      title="Signing secret"
      description="Receivers use it to check that a webhook came from here."
      actions={
        <Button icon={RefreshCw} onClick={() => open((close) => <Rotate onClose={close} />)}>
          Rotate
        </Button>
      }
    >
      <Loaded query={useApi<SigningSecret>(SECRET, { follows: ['project'] })}>
        {(current) => <CurrentSecret {...current} />}
      </Loaded>
      {dialog}
    </Section>
  );
}
