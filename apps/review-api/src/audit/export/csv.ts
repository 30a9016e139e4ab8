import type { AuditEntry } from '../search/audit-search.js';

// A spreadsheet that splits on semicolons or tabs ignores our quotes, so a cell can start after one of those too.
const FORMULA_START = /(^|[;\t\r\n])(?=[\s"]{0,64}[=+\-@＝＋－＠]|[\s"]{65})/g;

export function csvRow(cells: string[]): string {
  return `${cells.map((cell) => `"${cell.replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`).join(',')}\r\n`;
}

const COLUMNS = [
  'position',
  'created_at',
  'action',
  'actor',
  'resource_type',
  'resource_id',
  'details',
] as const;

export async function* csvFile(pages: AsyncIterable<AuditEntry[]>): AsyncGenerator<string> {
  // Without the byte-order mark, Excel reads UTF-8 as the local code page.
  yield `\ufeff${COLUMNS.join(',')}\r\n`;
  for await (const entries of pages) {
    const cellsOf = (entry: AuditEntry): string[] =>
      COLUMNS.map((column) => (column === 'details' ? JSON.stringify(entry.details) : String(entry[column])));
    yield entries.map((entry) => csvRow(cellsOf(entry))).join('');
  }
}
