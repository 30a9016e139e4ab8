/** Control characters, line separators and whatever reorders text. */
const OBEYED = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const WIDEST_CELL = 60;

/** Text that a terminal shows instead of obeying. The escapes are JSON's, so compact JSON keeps its meaning. */
export function inert(text: string): string {
  return text.replace(OBEYED, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Results go to standard output, and all of them through here. */
export function print(...lines: string[]): void {
  for (const line of lines) console.log(inert(line));
}

/** Progress and errors go to standard error, so that output can be piped. */
export function remark(...lines: string[]): void {
  for (const line of lines) console.error(inert(line));
}

export type Columns<Row> = Record<string, (row: Row) => string | number | null | undefined>;

/** The last column is never cut short. */
export function table<Row>(rows: Row[], columns: Columns<Row>): string[] {
  const cells = rows.map((row) => Object.values(columns).map((cell) => inert(String(cell(row) ?? '-'))));
  return align([Object.keys(columns), ...cells]);
}

export function align(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach(({ length }, at) => (widths[at] = Math.min(Math.max(widths[at] ?? 0, length), WIDEST_CELL)));
  }
  const fit = (cell: string, width = 0): string =>
    cell.length > width ? `${cell.slice(0, width - 1)}…` : cell.padEnd(width);
  return rows.map((row) =>
    row.map((cell, at) => (at < row.length - 1 ? fit(cell, widths[at]) : cell)).join('  '),
  );
}
