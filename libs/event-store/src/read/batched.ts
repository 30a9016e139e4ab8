import DataLoader from 'dataloader';

/** Joins the lookups of one turn of the event loop into one query. Nothing is cached beyond that turn. */
export function batched<V>(
  fetch: (keys: readonly string[]) => Promise<Map<string, V>>,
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

/** Keys of the form `<uuid>:<rest>`, as two parallel arrays for `unnest`. */
export function splitKeys(keys: readonly string[]): [string[], string[]] {
  return [keys.map((key) => key.slice(0, 36)), keys.map((key) => key.slice(37))];
}
