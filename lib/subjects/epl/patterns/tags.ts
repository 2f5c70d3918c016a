import { subpatterns } from '../syntax/parts';
import { CompileError } from '../errors';
import type { Frame, Scope, Slot } from '../expressions/scope';
import type { Name } from '../syntax/expression-tree';
import type { Pattern } from '../syntax/pattern-tree';
import type { EplType, EventType } from '../types';
import { nulls } from '../expressions/inline';

export interface Tag {
  name: string;
  slot: number;
  event: EventType;
  /** Whether a repeat has made it an array. */
  repeated: boolean;
}

function tagNames(pattern: Pattern): string[] {
  if (pattern.kind === 'filter') return pattern.tag ? [pattern.tag.text] : [];
  return subpatterns(pattern).flatMap(tagNames);
}

export function typeOfTag(tag: Tag): EplType {
  const single: EplType = { kind: 'event', event: tag.event };
  return tag.repeated ? { kind: 'array', element: single } : single;
}

/** A pattern's tags, which come into scope from left to right as it is compiled. */
export class Tags {
  /** Where a filter puts the event under test. It is after the tags, which running branches share. */
  readonly candidateSlot: number;
  private readonly declared = new Map<string, Tag>();

  constructor(
    pattern: Pattern,
    private readonly outer: Scope,
  ) {
    this.candidateSlot = new Set(tagNames(pattern)).size;
  }

  get all(): Tag[] {
    return [...this.declared.values()];
  }

  emptyFrame(): Frame {
    return nulls(this.candidateSlot + 1);
  }

  declare(name: Name, event: EventType): Tag {
    const tag = this.declared.get(name.text) ?? {
      name: name.text,
      slot: this.declared.size,
      event,
      repeated: false,
    };
    if (tag.repeated)
      throw new CompileError(`the tag "${tag.name}" is repeated, so it cannot be used again`, name);
    if (tag.event !== event)
      throw new CompileError(`the tag "${tag.name}" already names a ${tag.event.name}`, name);
    this.declared.set(tag.name, tag);
    return tag;
  }

  /** The tags of a part that has been compiled. */
  within(pattern: Pattern): Tag[] {
    const names = new Set(tagNames(pattern));
    return this.all.filter((tag) => names.has(tag.name));
  }

  scope(visible: Tag[] = this.all): Scope {
    const slots: Slot[] = visible.map((tag) => ({
      slot: tag.slot,
      names: [tag.name],
      type: typeOfTag(tag),
      implicit: !tag.repeated && !tag.event.open,
    }));
    // Lambdas and subqueries take the slots after the last, which must not be those of later tags.
    slots.push({ slot: this.candidateSlot, names: [], type: { kind: 'null' }, implicit: false });
    return { slots, outer: this.outer, environment: this.outer.environment };
  }
}
