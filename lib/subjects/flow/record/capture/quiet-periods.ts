/**
 * Finds the moments at which no message is on a wire. A recording begins and ends at one, or it would hold an
 * output without its cause, or a cause without its output.
 */
export class Lulls {
  private active = false;
  private check?: NodeJS.Immediate;

  constructor(private readonly onLull: () => void) {}

  /** Says that a message moved. A wire takes one turn of the event loop, so a whole turn without one is a lull. */
  stir(): void {
    this.active = true;
    this.check ??= setImmediate(this.look);
  }

  close(): void {
    clearImmediate(this.check);
  }

  private readonly look = (): void => {
    this.check = this.active ? setImmediate(this.look) : undefined;
    if (this.active) this.active = false;
    else this.onLull();
  };
}
