import { clsx } from 'clsx';
import type { ReactNode } from 'react';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** For numbers and buttons. */
  end?: boolean;
  /** Left out on a phone. */
  wideOnly?: boolean;
  /** The header is for screen readers alone. */
  unlabelled?: boolean;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  rowKey: (row: Row) => string | number;
  columns: Column<Row>[];
}

export function Table<Row>({ label, rows, rowKey, columns }: TableProps<Row>): ReactNode {
  const classOf = ({ end, wideOnly }: Column<Row>): string => clsx({ end, 'wide-only': wideOnly });
  return (
    <div className="table-frame" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.header} scope="col" className={classOf(column)}>
                <span className={clsx({ 'visually-hidden': column.unlabelled })}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {columns.map((column) => (
                <td key={column.header} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Names with their values. A pair without a value is left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts.flatMap(([name, value]) =>
        value || value === 0 ? [<dt key={name}>{name}</dt>, <dd key={`${name} value`}>{value}</dd>] : [],
      )}
    </dl>
  );
}
