import { useHotkeys } from 'react-hotkeys-hook';

interface ShortcutOptions {
  enabled?: boolean;
  /** Also while a field has focus. */
  whileTyping?: boolean;
  /** Also while the key is held down. Never for a decision. */
  repeats?: boolean;
}

/** Binds keys such as `j, arrowdown`, except while a dialog or a menu has the keyboard. */
export function useShortcut(keys: string, run: () => void, options: ShortcutOptions = {}): void {
  const { enabled = true, whileTyping = false, repeats = false } = options;
  useHotkeys(keys, run, {
    enabled,
    useKey: true,
    preventDefault: true,
    enableOnFormTags: true,
    ignoreEventWhen: ({ repeat, target }) =>
      (repeat && !repeats) ||
      document.querySelector('dialog[open], [role="menu"]') !== null ||
      (!whileTyping && target instanceof Element && target.matches(TYPED_INTO)),
  });
}

const TYPED_INTO = 'textarea, select, input:not([type="checkbox"], [type="radio"])';
