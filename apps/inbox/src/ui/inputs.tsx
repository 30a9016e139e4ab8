import { clsx } from 'clsx';
import { cloneElement, useId } from 'react';
import type { ComponentProps, ReactElement, ReactNode } from 'react';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input className={clsx('input', className)} {...rest} />;
}

export function TextArea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={clsx('input', className)} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return <select className={clsx('input', className)} {...rest} />;
}

export function Checkbox({ children, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      <span>{children}</span>
    </label>
  );
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  children: ReactElement<ComponentProps<'input'>>;
}

/** Labels one control, and ties its hint or error to it. */
export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  const id = useId();
  const help = error ?? hint;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, {
        id,
        'aria-invalid': error !== undefined,
        'aria-describedby': help ? `${id}-help` : undefined,
      })}
      {help && (
        <p id={`${id}-help`} className={error ? 'field-error' : 'muted small'}>
          {help}
        </p>
      )}
    </div>
  );
}

interface SegmentedProps<T> {
  label: string;
  value: T | undefined;
  options: readonly { value: T; label: ReactNode }[];
  onChange: (value: T) => void;
}

/** One of a few choices, all in sight. */
export function Segmented<T extends string>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<T>): ReactNode {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
