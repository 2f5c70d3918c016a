import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';
import { isSame } from './widget';

/** What a dropdown of Dashboard 1 offers. */
export class Options {
  private list: Message[] = [];

  constructor(private readonly config: FlowNode) {
    if (Array.isArray(config.options)) this.set(config.options);
  }

  set(options: unknown[]): void {
    this.list = options.map(fieldsOf);
  }

  /** Takes `msg.options`, and says whether they were a list. A number among them is kept as text. */
  replace(msg: Message): boolean {
    if (typeof msg.options === 'string') msg.options = [msg.options];
    if (!Array.isArray(msg.options)) return false;
    this.list = msg.options.flatMap((option: unknown): Message[] =>
      typeof option === 'number' || typeof option === 'string'
        ? [{ value: String(option), type: typeof option }]
        : Object.values(fieldsOf(option)).map((value) => ({ value, type: typeof value })),
    );
    return true;
  }

  /** The payload for a choice, in the order of the options. Undefined if a single choice is none of them. */
  chosenBy(choice: unknown): unknown {
    const { multiple } = this.config;
    const wanted = multiple ? [choice ?? []].flat() : [choice];
    const chosen = this.list
      .filter(({ value }) => wanted.some((one) => isSame(one, value)))
      .map(({ value, type = 'string' }) =>
        type === 'string' || (type === 'str' && !multiple) ? value : parsed(value),
      );
    if (multiple) return chosen;
    return chosen[0] === '' ? undefined : chosen[0];
  }
}

function parsed(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
