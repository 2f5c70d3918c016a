/**
 * Epoch milliseconds that never go back and never stand still. When the system's clock is set back, this one
 * runs on at the same pace, ahead of it, so that deadlines keep their length.
 */
export class WallClock {
  private anchor: number;
  private anchoredAt: number;

  constructor(
    notBefore = 0,
    private readonly system: () => number = () => Date.now(),
    private readonly steady: () => number = () => performance.now(),
  ) {
    this.anchor = notBefore;
    this.anchoredAt = steady();
  }

  now(): number {
    const system = this.system();
    const steady = this.steady();
    const runOn = this.anchor + Math.floor(steady - this.anchoredAt);
    if (runOn >= system) return runOn;
    this.anchor = system;
    this.anchoredAt = steady;
    return system;
  }
}
