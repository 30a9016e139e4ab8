const UNIT_SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 };
const DURATION = /^(\d+(?:\.\d{1,2})?)\s*(d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)$/i;

/** The parts of what someone typed, without blanks or stray spaces. */
export function splitTyped(text: string, separator: RegExp = /\n/): string[] {
  return text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
}

/** `90s`, `1.5 hours` or `2d`, in seconds. A bare number could mean any of them, so it is refused. */
export function parseDuration(text: string): number {
  const [, amount, unit] = DURATION.exec(text.trim()) ?? [];
  if (!amount || !unit)
    throw new Error(`“${text.trim()}” is not a length of time. Write one such as 90s, 15m, 4h or 2d.`);
  return Math.round(Number(amount) * UNIT_SECONDS[unit.charAt(0).toLowerCase() as keyof typeof UNIT_SECONDS]);
}

/** A list such as `1h, 6h`. A comma between digits separates nothing: `1,5h` is refused, not read as two. */
export function parseDurations(text: string): number[] {
  return splitTyped(text, /[;\n]|(?<!\d),|,(?!\d)/).map(parseDuration);
}

/** In the largest unit that is exact, so that `parseDuration` gives it back. */
export function formatDuration(seconds: number): string {
  const [unit, size] = Object.entries(UNIT_SECONDS).find(
    ([, size]) => seconds >= size && seconds % size === 0,
  ) ?? ['s', 1];
  return `${seconds / size}${unit}`;
}

export function textOf(form: FormData, name: string): string {
  return ((form.get(name) as string | null) ?? '').trim();
}
