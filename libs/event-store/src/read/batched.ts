import DataLoader from 'dataloader';
import { BETWEEN_ROWS, encodeRow } from '../append/rows.js';

/** Joins the lookups of one turn of the event loop into one query. Nothing is cached beyond that turn. */
export function batched<V>(
  fetch: (keys: readonly string[]) => Promise<Map<string, V | undefined>>,
): (key: string) => Promise<V | undefined> {
  const loader: DataLoader<string, V | undefined> = new DataLoader(
    async (keys) => {
      loader.clearAll();
      const found = await fetch(keys);
      return keys.map((key) => found.get(key));
    },
    { batchScheduleFn: setImmediate, maxBatchSize: 256 },
  );
  return (key) => loader.load(key);
}

/** Keys whose parts are separated by colons, as rows for the SQL function `split_rows`. */
export function keyRows(keys: readonly string[]): string {
  return keys.map((key) => encodeRow(key.split(':'))).join(BETWEEN_ROWS);
}
