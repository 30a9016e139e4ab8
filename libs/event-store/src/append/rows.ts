import type { Row } from '@countersign/contracts';
import type { Database } from '../database/database.js';

export type Cell = Row[string];

const NULL = '\x15';
const BETWEEN_CELLS = '\x1f';
export const BETWEEN_ROWS = '\x1e';

// JSON text cannot hold these, so they can only occur in index columns, whose exact value is in the state.
// eslint-disable-next-line no-control-regex
const RESERVED = /[\0\x15\x1e\x1f]/g;

function encodeCell(cell: Cell): string {
  if (typeof cell === 'string') return cell.replace(RESERVED, '\ufffd');
  if (cell instanceof Date) return cell.toISOString();
  return cell == null ? NULL : String(cell);
}

/** The form that the SQL function `split_rows` reads. */
export function encodeRow(cells: Cell[]): string {
  return cells.map(encodeCell).join(BETWEEN_CELLS);
}

/** Each table's columns, in the order that its write function expects. */
export type ColumnOrder = ReadonlyMap<string, string[]>;

export async function readColumnOrder(database: Database): Promise<ColumnOrder> {
  const tables = await database.query<{ name: string; columns: string[] }>(
    `select relname as name, json_agg(attname order by attnum) as columns
     from pg_class join pg_attribute on attrelid = pg_class.oid
     where relkind = 'r' and relnamespace = current_schema()::regnamespace and attnum > 0 and not attisdropped
     group by relname`,
  );
  return new Map(tables.map(({ name, columns }) => [name, columns]));
}
