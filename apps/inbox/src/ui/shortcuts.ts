import { useEffect, useEffectEvent } from 'react';
import type { KeyboardEvent as ReactKeyboardEvent } from 'react';

interface ShortcutOptions {
  enabled?: boolean;
  /** Also while the key is held down. Never for a decision. */
  repeats?: boolean;
  /** Takes the key from any other binding. */
  first?: boolean;
  /** Not while someone is typing words in the belief that a field has the keyboard. */
  deliberate?: boolean;
}

const TYPED_INTO = 'textarea, select, input:not([type="checkbox"], [type="radio"])';

const WORD_MS = 1000;

function isInField({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches(TYPED_INTO);
}

let letters: KeyboardEvent[] = [];
window.addEventListener('keydown', (event) => {
  letters = letters.filter(({ timeStamp }) => event.timeStamp - timeStamp < WORD_MS);
  if (/^\p{L}$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !isInField(event))
    letters.push(event);
});

/** Whether a letter that did nothing was typed just before. */
function followsStrayLetter(event: KeyboardEvent): boolean {
  return letters.some((letter) => letter !== event && !letter.defaultPrevented);
}

/** Binds one key as it is typed, such as `j` or `?`, except while a field, a dialog or a menu has the keyboard. */
export function useShortcut(
  key: string,
  run: () => void,
  { enabled = true, repeats, first, deliberate }: ShortcutOptions = {},
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (isInField(event)) return;
    if ((event.repeat && !repeats) || document.querySelector('dialog[open], [role="menu"]')) return;
    event.preventDefault();
    if (!deliberate || !followsStrayLetter(event)) run();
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
