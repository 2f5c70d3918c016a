// Each output satisfies one `expect`.
import type { Output } from './outputs';

/** The outputs that would do for one `expect`, earliest first. */
type Choices = Output[];

export class Claims {
  private readonly holders = new WeakMap<Output, Choices>();

  has(output: Output): boolean {
    return this.holders.has(output);
  }

  /** For good, so that no later step can have them. */
  takeAll(outputs: Output[]): void {
    for (const output of outputs) this.holders.set(output, []);
  }

  /** An earlier step gives its output up if another will do for it, so the order of steps does not matter. */
  takeOne(choices: Choices, tried = new Set<Output>()): boolean {
    const isFreed = (output: Output): boolean =>
      tried.size < tried.add(output).size && this.takeOne(this.holders.get(output) ?? [], tried);
    const output = choices.find((choice) => !this.has(choice)) ?? choices.find(isFreed);
    if (output) this.holders.set(output, choices);
    return output !== undefined;
  }
}
