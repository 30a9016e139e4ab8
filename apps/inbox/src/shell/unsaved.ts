import { useEffect } from 'react';
import type { AroundNavHandler } from 'wouter';

let hasUnsaved: (() => boolean) | undefined;

/** Asks before the page is left while `isUnsaved` says that it holds edits. */
export function useUnsavedWarning(isUnsaved: () => boolean): void {
  useEffect(() => {
    const warn = (event: BeforeUnloadEvent): void => void (isUnsaved() && event.preventDefault());
    hasUnsaved = isUnsaved;
    addEventListener('beforeunload', warn);
    return () => {
      hasUnsaved = undefined;
      removeEventListener('beforeunload', warn);
    };
  });
}

export const unlessUnsaved: AroundNavHandler = (navigate, to, options) => {
  if (!hasUnsaved?.() || confirm('Leave without saving your changes?')) navigate(to, options);
};
