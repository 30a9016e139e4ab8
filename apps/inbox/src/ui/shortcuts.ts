import { useEffect, useEffectEvent } from 'react';

interface ShortcutOptions {
  enabled?: boolean;
  /** Also while the key is held down. Never for a decision. */
  repeats?: boolean;
}

const TYPED_INTO = 'textarea, select, input:not([type="checkbox"], [type="radio"])';

/** Binds one key as it is typed, such as `j` or `?`, except while a field, a dialog or a menu has the keyboard. */
export function useShortcut(
  key: string,
  run: () => void,
  { enabled = true, repeats }: ShortcutOptions = {},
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
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, [enabled]);
}
