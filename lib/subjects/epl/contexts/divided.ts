import type { Span } from '../../../base/text/splice';
import { CompileError } from '../errors';
import type { EventType } from '../types';
import type { Admission } from './contracts';

/** The types that a context divides, and the named windows that are like them. */
export class Divided implements Admission {
  private readonly places = new Map<EventType, number>();
  private readonly names: string[] = [];

  add(type: EventType, at: Span): void {
    if (this.indexOf(type) !== -1) throw new CompileError(`the context has ${type.name} twice`, at);
    this.places.set(type, this.names.push(type.name) - 1);
  }

  indexOf(type: EventType): number {
    const places = [type, ...type.supertypes].map((each) => this.places.get(each));
    return places.find((place) => place !== undefined) ?? -1;
  }

  admitReader(read: Set<EventType>, at: Span): void {
    if ([...read].some((type) => this.indexOf(type) !== -1)) return;
    throw new CompileError(`a statement in this context must read ${this.names.join(' or ')}`, at);
  }

  admitWindow(window: EventType, like: EventType | undefined, at: Span): void {
    const place = like ? this.indexOf(like) : -1;
    if (place === -1)
      throw new CompileError(
        `a named window in this context must be created as ${this.names.join(' or ')}`,
        at,
      );
    this.places.set(window, place);
  }
}
