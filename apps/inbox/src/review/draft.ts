import { useState } from 'react';
import { toast } from '../ui/index.js';

/** What a reviewer has typed and not yet sent. */
export interface Draft {
  /** The version that they have been reading. */
  version: number;
  /** Each edited field's text, as typed. Pairs, because a field may be named `__proto__`. */
  edits: [name: string, text: string][];
  feedback: string;
  reasons: string[];
  comment: string;
}

export type ChangeDraft = (change: Partial<Draft>) => void;

const PREFIX = 'countersign.draft.';
const KEPT_MS = 7 * 86_400_000;

function stored(storage: Storage, key: string): (Draft & { savedAt: number }) | undefined {
  const text = storage.getItem(key);
  return text === null ? undefined : (JSON.parse(text) as Draft & { savedAt: number });
}

/** Drafts hold reviews' content, so they go at sign-out, and after a week. */
export function forgetDrafts(savedBefore = Infinity): void {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX) && (stored(localStorage, key)?.savedAt ?? 0) < savedBefore)
      localStorage.removeItem(key);
  }
}

forgetDrafts(Date.now() - KEPT_MS);

export function forgetDraft(name: string, storage = localStorage): void {
  storage.removeItem(PREFIX + name);
}

export function hasEdits(name: string): boolean {
  return Boolean(stored(localStorage, PREFIX + name)?.edits.length);
}

let dismissWarning: (() => void) | undefined;

/** Saved at each change, so it survives a reload. Remount the component to change `name`. */
export function useDraft(name: string, version: number, storage = localStorage): [Draft, ChangeDraft] {
  const key = PREFIX + name;
  const [draft, setDraft] = useState<Draft>(
    () => stored(storage, key) ?? { version, edits: [], feedback: '', reasons: [], comment: '' },
  );
  const change: ChangeDraft = (changed) => {
    const next = { ...draft, ...changed };
    setDraft(next);
    const isBlank = next.edits.length + next.reasons.length === 0 && !next.feedback && !next.comment;
    // Removed first, so that a full store never leaves an older draft to come back.
    storage.removeItem(key);
    try {
      if (!isBlank) storage.setItem(key, JSON.stringify({ ...next, savedAt: Date.now() }));
    } catch {
      dismissWarning?.();
      dismissWarning = toast('The browser has no room for this draft, so a reload would lose it.', {
        tone: 'warn',
      });
    }
  };
  return [draft, change];
}
