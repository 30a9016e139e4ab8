import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef } from 'react';
import type { ComponentProps, ReactNode } from 'react';
import { Button, IconButton } from './button.js';
import type { ButtonProps } from './button.js';
import { submitOnModEnter } from './shortcuts.js';
import { ErrorNotice } from './states.js';

/** Open for as long as it is mounted. The browser traps focus in it, and hands focus back afterwards. */
export function Modal({ onClose, ...rest }: ComponentProps<'dialog'> & { onClose: () => void }): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      onClose={({ target }) => target === ref.current && !ref.current.open && onClose()}
      onMouseDown={({ target }) => target === ref.current && onClose()}
      {...rest}
    />
  );
}

interface DialogProps {
  title: ReactNode;
  onClose: () => void;
  /** Adds Cancel and a submit button. Ctrl or Cmd with Enter submits from anywhere inside. */
  submit?: Pick<ButtonProps, 'variant' | 'disabled'> & { label: ReactNode; run: (form: FormData) => void };
  error?: Error | null;
  wide?: boolean;
  children?: ReactNode;
}

/** Focus starts on the element marked `data-autofocus`, or else on the first control. */
export function Dialog({ title, onClose, submit, error, wide, children }: DialogProps): ReactNode {
  const id = useId();
  return (
    <Modal className={clsx('dialog', { wide })} aria-labelledby={id} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!submit?.disabled) submit?.run(new FormData(event.currentTarget));
        }}
        onKeyDown={submitOnModEnter}
      >
        <h2 id={id}>{title}</h2>
        {children}
        <ErrorNotice error={error} />
        {submit && (
          <footer className="row wrap">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant={submit.variant ?? 'primary'} disabled={submit.disabled}>
              {submit.label}
            </Button>
          </footer>
        )}
        <IconButton icon={X} label="Close" compact onClick={onClose} />
      </form>
    </Modal>
  );
}
