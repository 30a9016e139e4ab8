import type { ReactNode } from 'react';
import { Field, Input } from '../ui/index.js';

export function NewPassword({ label }: { label: string }): ReactNode {
  return (
    <Field label={label} hint="At least 12 characters.">
      <Input
        name="password"
        type="password"
        autoComplete="new-password"
        minLength={12}
        maxLength={200}
        required
      />
    </Field>
  );
}
