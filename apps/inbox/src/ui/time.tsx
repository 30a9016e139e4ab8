import { useSyncExternalStore } from 'react';
import type { ReactNode } from 'react';
import { serverNow } from '../api/client.js';
import { Store } from './store.js';

const ticks = new Store(0);
setInterval(() => ticks.set(ticks.get() + 1), 500);

/** Reads the server's clock twice a second, and renders again only when the result differs. */
export function useClock<T extends string | number | boolean>(read: (now: number) => T): T {
  return useSyncExternalStore(ticks.subscribe, () => read(serverNow()));
}

/** In its largest whole unit: `45s`, `12m`, `3h`, `9d`. */
export function formatSpan(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 48 * 3600 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });

export function formatTime(at: string): string {
  return FULL.format(new Date(at));
}

function Time({ at, describe }: { at: string; describe: (millisecondsLeft: number) => string }): ReactNode {
  return (
    <time dateTime={at} title={formatTime(at)}>
      {useClock((now) => describe(Date.parse(at) - now))}
    </time>
  );
}

/** `5m ago` or `in 2h`, kept current; with `bare`, just `5m`. */
export function RelativeTime({ at, bare }: { at: string; bare?: boolean }): ReactNode {
  const describe = (left: number): string => {
    if (left > 2000) return `in ${formatSpan(left)}`;
    if (left > -60_000) return bare ? 'now' : 'just now';
    return bare ? formatSpan(-left) : `${formatSpan(-left)} ago`;
  };
  return <Time at={at} describe={describe} />;
}

/** The time left: to the second in the last hour. */
export function Countdown({ to }: { to: string }): ReactNode {
  const describe = (left: number): string => {
    const seconds = Math.ceil(left / 1000);
    return seconds > 60 && seconds < 3600 ? `${formatSpan(left)} ${seconds % 60}s` : formatSpan(left);
  };
  return <Time at={to} describe={describe} />;
}
