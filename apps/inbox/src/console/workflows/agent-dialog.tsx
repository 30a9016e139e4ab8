import type { AgentResource } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { api } from '../../api/index.js';
import { Field, Input, TextArea } from '../../ui/index.js';
import { CommandDialog, splitTyped, textOf } from '../kit/index.js';

/** Registers an agent, or replaces the competencies of one that is. */
export function AgentDialog({ agent, onClose }: { agent?: AgentResource; onClose: () => void }): ReactNode {
  const register = (form: FormData): Promise<unknown> => {
    const competencies = splitTyped(textOf(form, 'competencies'));
    // A name that turns out to be registered keeps its competencies, unless others are given.
    return api.post('/agents', {
      name: agent?.name ?? textOf(form, 'name'),
      ...((agent || competencies.length > 0) && { competencies }),
    });
  };
  return (
    <CommandDialog
      title={agent ? 'Edit competencies' : 'Register an agent'}
      action={agent ? 'Save' : 'Register'}
      run={register}
      done={() => 'Saved'}
      onClose={onClose}
    >
      {!agent && (
        <Field label="Name" hint="Its answers carry the SHA-256 of this name.">
          <Input name="name" required autoComplete="off" />
        </Field>
      )}
      <Field label="Competencies" hint="One per line.">
        <TextArea name="competencies" defaultValue={agent?.competencies.join('\n')} />
      </Field>
    </CommandDialog>
  );
}
