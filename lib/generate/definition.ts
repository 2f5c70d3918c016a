import { InputError, type Place } from '../base/input/input-error';
import type { Json } from '../base/input/json';
import type { Shape } from './shape';

/** An event type, whichever format it was written in. */
export interface Definition {
  name: string;
  file: string;
  blocks: Block[];
  warnings: string[];
}

export type Block = TextBlock | HeaderBlock | EventBlock;

export interface TextBlock {
  kind: 'text';
  name: string;
  text: string;
}

export interface HeaderBlock {
  kind: 'header';
  name: string;
  shape: Shape;
}

export interface EventBlock {
  kind: 'events';
  name: string;
  shape: Shape;
  count: number;
  /** Why an event breaks a rule that `shape` does not know, if it does. */
  objection?(event: Json): (() => InputError) | undefined;
}

export const LIMITS = {
  /** Characters of a definition or a behaviour file. */
  text: 4_000_000,
  nesting: 50,
  /** Characters of one event. */
  event: 1_000_000,
  precision: 20,
};

export function checkEventSize(size: number, place: () => Place): void {
  if (size <= LIMITS.event) return;
  const limit = LIMITS.event.toLocaleString('en');
  throw new InputError(`this would make an event longer than the limit of ${limit} characters`, place());
}

export const NO_REPEAT = 'no block has "repeat", so there are no events';

/** Where no block repeats, a count is meant for the last one that has fields. */
export function withCount(definition: Definition, count: number | undefined): Definition {
  const { blocks, warnings } = definition;
  const last = blocks.findLast((block) => block.kind === 'header');
  if (count === undefined || !last || blocks.some(({ kind }) => kind === 'events')) return definition;
  return {
    ...definition,
    blocks: blocks.map((block) => (block === last ? { ...last, kind: 'events', count } : block)),
    warnings: warnings.filter((warning) => !warning.endsWith(NO_REPEAT)),
  };
}

/** The blocks that repeat, or the one of them that has this name. */
export function eventBlocks({ blocks, file }: Definition, name?: string): [EventBlock, ...EventBlock[]] {
  const all = blocks.filter((block) => block.kind === 'events');
  const [first, ...others] = all.filter((block) => name === undefined || block.name === name);
  if (first) return [first, ...others];
  const reason =
    all.length === 0
      ? 'no block makes events; give one a count, such as repeat="100"'
      : `no repeating block is named "${name}"; there are ${all.map((block) => block.name).join(', ')}`;
  throw new InputError(reason, { file });
}
