import { useState } from 'react';
import type { ReactNode } from 'react';
import { useCommand } from '../../api/index.js';
import { Button, CodeBlock, Dialog, toast } from '../../ui/index.js';

interface CommandDialogProps<Result> {
  title: ReactNode;
  /** The submit button's text. */
  action: string;
  danger?: boolean;
  wide?: boolean;
  run: (form: FormData) => Promise<Result>;
  /** A toast's text. */
  done?: (result: Result) => string;
  /** Takes the form's place, for a result that is shown only once. */
  reveal?: (result: Result) => { title: string; content: ReactNode };
  onClose: () => void;
  children: ReactNode;
}

/** Asks, runs one command, and stays open with the reason if it is refused. */
export function CommandDialog<Result>(props: CommandDialogProps<Result>): ReactNode {
  const { action, danger, run, done, reveal, ...dialog } = props;
  const command = useCommand(run, {
    inlineError: true,
    onSuccess: (result) => {
      if (done) toast(done(result));
      if (!reveal) dialog.onClose();
    },
  });
  if (reveal && command.isSuccess) {
    const { title, content } = reveal(command.data);
    return (
      <Dialog key="revealed" title={title} onClose={dialog.onClose}>
        {content}
        <footer className="row">
          <Button variant="primary" onClick={dialog.onClose}>
            Done
          </Button>
        </footer>
      </Dialog>
    );
  }
  const variant = danger ? 'danger' : 'primary';
  return (
    <Dialog
      {...dialog}
      error={command.error}
      submit={{ label: action, variant, disabled: command.isPending, run: command.mutate }}
    />
  );
}

export type OpenDialog = (render: (close: () => void) => ReactNode) => void;

/** One dialog at a time. Render the first value; call the second with the dialog to open. */
export function useDialog(): [ReactNode, OpenDialog] {
  const [dialog, setDialog] = useState<ReactNode>();
  return [dialog, (render) => setDialog(render(() => setDialog(undefined)))];
}

export function Secret({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <div className="field" role="group" aria-label={label}>
      <strong>{label}</strong>
      <CodeBlock label={`Copy: ${label}`}>{children}</CodeBlock>
    </div>
  );
}
