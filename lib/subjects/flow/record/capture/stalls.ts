const BEAT_MS = 25;

/** Finds the longest time for which Node-RED stood still, as it does when it or its machine is busy. */
export class Stalls {
  longest = 0;
  private lastBeat = performance.now();
  private readonly timer = setInterval(() => this.beat(), BEAT_MS);

  close(): void {
    clearInterval(this.timer);
    this.beat();
  }

  private beat(): void {
    const now = performance.now();
    this.longest = Math.max(this.longest, now - this.lastBeat);
    this.lastBeat = now;
  }
}
