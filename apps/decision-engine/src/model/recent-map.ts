/** A map that drops the entry written longest ago. Reading never reorders it, so assessing changes nothing. */
export class RecentMap<Value> extends Map<string, Value> {
  constructor(
    private readonly capacity: number,
    entries: Iterable<readonly [string, Value]> = [],
  ) {
    super(entries);
  }

  /** Marks the entry as the newest, making it first if need be. */
  touch(key: string, create: () => Value): Value {
    const value = this.get(key) ?? create();
    this.delete(key);
    this.set(key, value);
    if (this.size > this.capacity) {
      const [oldest = key] = this.keys();
      this.delete(oldest);
    }
    return value;
  }
}
