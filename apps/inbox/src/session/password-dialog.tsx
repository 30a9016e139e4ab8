import type { ReactNode } from 'react';
import { api, useCommand } from '../api/index.js';
import { Dialog, Field, Input, toast } from '../ui/index.js';
import { NewPassword } from './new-password.js';

export function PasswordDialog({ onClose }: { onClose: () => void }): ReactNode {
  const change = useCommand((form: FormData) => api.post('/auth/password', Object.fromEntries(form)), {
    inlineError: true,
    onSuccess: () => {
      toast('Password changed. Your other sessions have ended.');
      onClose();
    },
  });
  return (
    <Dialog
      title="Change password"
      onClose={onClose}
      error={change.error}
      submit={{ label: 'Change password', run: change.mutate, disabled: change.isPending }}
    >
      <Field label="Current password">
        <Input name="current_password" type="password" autoComplete="current-password" required />
      </Field>
      <NewPassword label="New password" />
    </Dialog>
  );
}
