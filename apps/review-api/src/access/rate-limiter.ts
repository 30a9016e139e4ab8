import { LRUCache } from 'lru-cache';

/** A token bucket for each name, on this replica alone. */
export class RateLimiter {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 10_000 });

  constructor(
    private readonly perSecond: number,
    private readonly burst = perSecond,
  ) {}

  admits(name: string, now = performance.now()): boolean {
    if (this.perSecond === 0) return true;
    const bucket = this.buckets.get(name) ?? { tokens: this.burst, at: now };
    const tokens = Math.min(this.burst, bucket.tokens + ((now - bucket.at) / 1000) * this.perSecond);
    this.buckets.set(name, { tokens: tokens >= 1 ? tokens - 1 : tokens, at: now });
    return tokens >= 1;
  }
}
