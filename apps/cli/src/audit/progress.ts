const WIDTH = 30;
const REDRAW_MS = 100;

/** A bar on standard error, drawn only for a terminal. */
export class Progress {
  private drawnAt = 0;

  constructor(private readonly label: string) {}

  /** Without a total, there is only the detail. */
  show(done: number, total: number, detail: string): void {
    if (!process.stderr.isTTY || performance.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = performance.now();
    const share = Math.min(1, done / total);
    const bar =
      total > 0 ? `[${'#'.repeat(share * WIDTH).padEnd(WIDTH, '-')}] ${Math.floor(share * 100)}% ` : '';
    process.stderr.write(`\r${this.label} ${bar}${detail}\x1b[K`);
  }

  clear(): void {
    if (this.drawnAt > 0) process.stderr.write('\r\x1b[K');
  }
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
