import type { ReactNode } from 'react';
import { Dialog, Store, useShortcut, useStore } from '../ui/index.js';

const SHORTCUTS: [what: string, ...keys: string[]][] = [
  ['Next and previous review', 'J', 'K'],
  ['Search', '/'],
  ['Select for a bulk decision', 'X'],
  ['Add the rest of the list to a selection', 'Shift', 'X'],
  ['Approve, or confirm', 'A'],
  ['Approve with a note', 'Shift', 'A'],
  ['Reject, or veto', 'R'],
  ['Request changes', 'C'],
  ['Edit the first editable field', 'E'],
  ['Comment', 'M'],
  ['Claim or release', 'I'],
  ['Undo your last decision', 'Z'],
  ['Submit a dialog or a comment', 'Ctrl or ⌘', 'Enter'],
  ['Leave a field, or close the review', 'Esc'],
  ['This list', '?'],
];

export const shortcutsOpen = new Store(false);

export function ShortcutsDialog(): ReactNode {
  useShortcut('?', () => shortcutsOpen.set(true));
  if (!useStore(shortcutsOpen)) return null;
  return (
    <Dialog title="Keyboard shortcuts" onClose={() => shortcutsOpen.set(false)}>
      <dl className="stack">
        {SHORTCUTS.map(([what, ...keys]) => (
          <div key={what} className="row">
            <dt className="grow">{what}</dt>
            <dd className="row">
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
