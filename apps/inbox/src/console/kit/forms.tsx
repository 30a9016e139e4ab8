import { useCallback, useRef, useState } from 'react';
import type { ComponentProps, ReactNode } from 'react';
import { useCommand } from '../../api/index.js';
import { Button, ErrorNotice, Select, toast } from '../../ui/index.js';
import { inWords } from './format.js';

interface SettingsFormProps {
  /** The saved values. When they change, the form starts again from them. */
  saved: unknown;
  save: (form: FormData) => Promise<unknown>;
  children: ReactNode;
}

/** A card of uncontrolled inputs with one Save button. */
export function SettingsForm({ saved, save, children }: SettingsFormProps): ReactNode {
  const [changed, setChanged] = useState(false);
  const version = JSON.stringify(saved);
  // Starting again replaces the inputs, so one that submitted the form gets the focus back.
  const submittedFrom = useRef<string | null>(null);
  const restoreFocus = useCallback((inputs: HTMLElement | null) => {
    if (submittedFrom.current && document.activeElement === document.body)
      inputs?.querySelector<HTMLElement>(`[name="${submittedFrom.current}"]`)?.focus();
  }, []);
  const command = useCommand(save, {
    inlineError: true,
    onSuccess: () => {
      setChanged(false);
      toast('Saved');
    },
  });
  return (
    <form
      className="card stack settings-form"
      onChange={() => setChanged(true)}
      onSubmit={(event) => {
        event.preventDefault();
        submittedFrom.current = document.activeElement?.getAttribute('name') ?? null;
        if (!command.isPending) command.mutate(new FormData(event.currentTarget));
      }}
    >
      <div key={version} ref={restoreFocus} className="field-grid">
        {children}
      </div>
      <ErrorNotice error={command.error} />
      <Button type="submit" variant={changed ? 'primary' : 'secondary'}>
        Save
      </Button>
    </form>
  );
}

interface ChoiceProps extends ComponentProps<'select'> {
  /** Labels by value, or values that are their own labels. */
  options: Record<string, string> | string[];
  /** The label of a first, empty choice. */
  blank?: string;
}

export function Choice({ options, blank, ...rest }: ChoiceProps): ReactNode {
  const labelled = Array.isArray(options) ? options.map((value) => [value, value]) : Object.entries(options);
  return (
    <Select {...rest}>
      {blank && <option value="">{blank}</option>}
      {labelled.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
}

export function labelsOf(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, inWords(name)]));
}

export function Group({ legend, children }: { legend: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="choice-group">
      <legend>{legend}</legend>
      <div className="field-grid">{children}</div>
    </fieldset>
  );
}
