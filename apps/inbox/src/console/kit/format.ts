const COUNT = new Intl.NumberFormat();
const PERCENT = new Intl.NumberFormat(undefined, { style: 'percent', maximumFractionDigits: 1 });

/** Stands where there is nothing to measure yet. */
export const NONE = '–';

export function formatCount(count: number): string {
  return COUNT.format(count);
}

export function formatPercent(fraction: number | null | undefined): string {
  return fraction == null ? NONE : PERCENT.format(fraction);
}

/** `1 review`, `2 reviews`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** `awaiting_iteration` as `Awaiting iteration`. */
export function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replace(/[_.]/g, ' ');
}

/** The end of a UUID. Its start is a time, which neighbours share. */
export function shortId(id: string): string {
  return id.slice(-8);
}
