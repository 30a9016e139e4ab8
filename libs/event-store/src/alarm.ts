/** Lets a loop sleep until there is work, with a poll as the backstop. A ring is never lost. */
export class Alarm {
  private rung = false;
  private wake: (() => void) | undefined;

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => this.ring());
  }

  ring(): void {
    this.rung = true;
    this.wake?.();
  }

  /** True if it was rung, false if the time ran out. */
  async sleep(milliseconds: number): Promise<boolean> {
    if (!this.rung && !this.signal.aborted) {
      await new Promise<void>((resolve) => {
        const timeout = setTimeout(resolve, milliseconds);
        this.wake = (): void => {
          clearTimeout(timeout);
          resolve();
        };
      });
    }
    const { rung } = this;
    this.rung = false;
    this.wake = undefined;
    return rung;
  }
}
