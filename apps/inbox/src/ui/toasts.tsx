import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge.js';
import { IconButton } from './button.js';
import { TONE_ICONS } from './states.js';
import { Store, useStore } from './store.js';

interface Toast {
  message: ReactNode;
  tone: Tone;
  action?: ReactNode;
}

const MOST_SHOWN = 3;
const toasts = new Store(new Map<number, Toast>());
let lastId = 0;

function dismiss(id: number): void {
  toasts.set(new Map([...toasts.get()].filter(([other]) => other !== id)));
}

/** Returns the way to dismiss it early. */
export function toast(
  message: ReactNode,
  options: { tone?: Tone; action?: ReactNode; milliseconds?: number } = {},
): () => void {
  const { tone = 'good', action, milliseconds = tone === 'bad' ? 10_000 : 4000 } = options;
  const id = ++lastId;
  toasts.set(new Map(toasts.get()).set(id, { message, tone, action }));
  setTimeout(() => dismiss(id), milliseconds);
  return () => dismiss(id);
}

export function toastError(error: Error): void {
  toast(error.message, { tone: 'bad' });
}

export function Toasts(): ReactNode {
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {[...useStore(toasts)].slice(-MOST_SHOWN).map(([id, { message, tone, action }]) => {
        const Icon = TONE_ICONS[tone];
        return (
          <div key={id} className="toast row" data-tone={tone}>
            <Icon />
            <div className="grow">{message}</div>
            {action}
            <IconButton icon={X} label="Dismiss" compact onClick={() => dismiss(id)} />
          </div>
        );
      })}
    </section>
  );
}
