import { createHash } from 'node:crypto';

/** The seed fixes what is done and in what order. How it interleaves is up to the machine. */
export class Random {
  private drawn = 0;

  constructor(private readonly seed: string) {}

  below(limit: number) {
    return createHash('sha256').update(`${this.seed}/${this.drawn++}`).digest().readUInt32BE() % limit;
  }

  shuffled<T>(items: T[]) {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]);
  }
}
