import { useEffect, useEffectEvent } from 'react';
import type { KeyboardEvent as ReactKeyboardEvent } from 'react';

interface ShortcutOptions {
  enabled?: boolean;
  /** Also while the key is held down. Never for a decision. */
  repeats?: boolean;
  /** Takes the key from any other binding. */
  first?: boolean;
}

const TYPED_INTO = 'textarea, select, input:not([type="checkbox"], [type="radio"])';

/** Binds one key as it is typed, such as `j` or `?`, except while a field, a dialog or a menu has the keyboard. */
export function useShortcut(
  key: string,
  run: () => void,
  { enabled = true, repeats, first }: ShortcutOptions = {},
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (event.target instanceof Element && event.target.matches(TYPED_INTO)) return;
    if ((event.repeat && !repeats) || document.querySelector('dialog[open], [role="menu"]')) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    if (!enabled) return;
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    window.addEventListener('keydown', listener, first);
    return () => window.removeEventListener('keydown', listener, first);
  }, [enabled, first]);
}

/** For a form's `onKeyDown`: Ctrl or Cmd with Enter submits it, also from a text area. */
export function submitOnModEnter(event: ReactKeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}
