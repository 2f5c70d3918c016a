// `prev` and its family read a stream's window as it is now; `prior` reads the order in which events came.
import { CompileError } from '../errors';
import { compileExpression, slotsRead } from '../expressions';
import type { Frame, Scope, Typed } from '../expressions/scope';
import type { Compiler, Host, Part, Update } from '../runtime/contracts';
import type { Call, Expression } from '../syntax/expression-tree';
import type { EplEvent, Value } from '../types';
import { EventQueue } from '../windows/event-queue';
import type { History } from '../windows/window';
import type { CompiledStream, OpenStream } from './stream';
import type { Archive } from '../state/archive';

const FUNCTIONS = ['prev', 'prevtail', 'prevwindow', 'prevcount', 'prior'];

export function lookBackCall(expression: Expression): Call | undefined {
  if (expression.kind !== 'chain' || expression.root) return undefined;
  const [link] = expression.links;
  return link?.kind === 'call' && FUNCTIONS.includes(link.name.text.toLowerCase()) ? link : undefined;
}

/** For each event of a stream, those that came the wanted distances before it. */
class Priors {
  private readonly recent = new EventQueue();
  private readonly earlier = new WeakMap<EplEvent, (EplEvent | undefined)[]>();
  private readonly reach: number;

  constructor(private readonly distances: number[]) {
    this.reach = Math.max(...distances);
  }

  note(event: EplEvent): void {
    // A copy, or each event would keep the one before it alive, back to the very first.
    this.recent.push({ ...event }, 0);
    if (this.recent.size > this.reach + 1) this.recent.takeOldest();
    this.earlier.set(
      event,
      this.distances.map((distance) => this.recent.at(distance)),
    );
  }

  forget(event: EplEvent): void {
    this.earlier.delete(event);
  }

  before(event: EplEvent, which: number): EplEvent | undefined {
    return this.earlier.get(event)?.[which];
  }

  persist(archive: Archive): void {
    this.recent.persist(archive);
    archive.weak(this.earlier);
  }
}

interface State extends Part {
  streams: Map<number, OpenStream>;
  priors: Map<number, Priors>;
}

/** Opens a statement's streams, and compiles the functions that look back along them. */
export class LookBack {
  /** Rows that are leaving, for which `prev` is null. There is no such set unless `prev` is used. */
  leaving: WeakMap<Frame, true> | undefined;
  private readonly distances = new Map<number, number[]>();
  private state: (() => State) | undefined;

  constructor(
    /** By slot. */
    private readonly streams: Map<number, CompiledStream>,
    private readonly compiler: Compiler,
  ) {}

  readonly special: NonNullable<Scope['special']> = (expression, scope) => {
    const call = expression.kind === 'chain' && expression.links.length === 1 && lookBackCall(expression);
    return call ? this.compile(call, scope) : undefined;
  };

  get isUsed(): boolean {
    return this.state !== undefined;
  }

  open(slot: number, host: Host, update: Update<EplEvent>): OpenStream {
    const stream = this.streams.get(slot) as CompiledStream;
    const distances = this.distances.get(slot);
    const priors = distances && new Priors(distances);
    const noting: Update<EplEvent> = (inserted, removed) => {
      for (const event of inserted) priors?.note(event);
      // Esper knows nothing of what came before an event that leaves a named window.
      if (stream.named) for (const event of removed) priors?.forget(event);
      update(inserted, removed);
    };
    const opened = stream.open(host, priors ? noting : update);
    const state = this.state?.();
    state?.streams.set(slot, opened);
    if (priors) state?.priors.set(slot, priors);
    return opened;
  }

  /** Has to come before whatever opens the streams is made a local state, as a subquery is. */
  prepare(): () => State {
    return (this.state ??= this.compiler.local((): State => {
      const [streams, priors] = [new Map<number, OpenStream>(), new Map<number, Priors>()];
      const persist = (archive: Archive): void => {
        for (const [slot, each] of priors) {
          // A named window's events are another statement's, but what came before them is known only here.
          if (this.streams.get(slot)?.named) archive.value([...(streams.get(slot)?.contents() ?? [])]);
          each.persist(archive);
        }
        if (this.leaving) archive.weak(this.leaving);
      };
      return { streams, priors, persist, cancel() {} };
    }));
  }

  private compile(call: Call, scope: Scope): Typed {
    const name = call.name.text.toLowerCase();
    const [first, second, ...extra] = call.args;
    if (!first || extra.length > 0 || (name === 'prior' && !second)) {
      throw new CompileError(`${name} takes a position and a property, as in ${name}(1, price)`, call);
    }
    const [position, property] = !second
      ? [undefined, first]
      : second.kind === 'literal'
        ? [second, first]
        : [first, second];
    const value = compileExpression(property, scope);
    const [slot, ...others] = property.kind === 'chain' ? slotsRead(property, scope) : [];
    const stream = this.streams.get(slot ?? -1);
    if (slot === undefined || !stream || others.length > 0) {
      throw new CompileError(`${name} needs a property of a stream, or the stream's name`, property);
    }
    const index = position && compileExpression(position, scope);
    if (index && !['int', 'long', 'untyped'].includes(index.type.kind) && index.constant) {
      throw new CompileError(`${name} needs a whole number for the position`, position);
    }
    const state = this.prepare();
    const valueOf = (frame: Frame, event: EplEvent | undefined): Value =>
      event ? value.evaluate(frame.with(slot, event)) : null;

    if (name === 'prior') {
      if (!index?.constant || index.type.kind !== 'int' || Number(index.evaluate([])) < 0) {
        throw new CompileError('prior needs a constant int, 0 or more, for the position', first);
      }
      const distances = this.distances.get(slot) ?? [];
      this.distances.set(slot, distances);
      const which = distances.push(Number(index.evaluate([]))) - 1;
      const earlier = (frame: Frame): EplEvent | undefined =>
        state()
          .priors.get(slot)
          ?.before(frame[slot] as EplEvent, which);
      return { type: value.type, evaluate: (frame) => valueOf(frame, earlier(frame)) };
    }

    const { views } = stream;
    if (views?.windows.length !== 1 || views.derived || views.windows[0]?.unordered) {
      throw new CompileError(
        `${name} needs the stream to have one window that keeps an order, such as #length`,
        call,
      );
    }
    const leaving = (this.leaving ??= new WeakMap());
    const reading = (read: (history: History, frame: Frame, start: number) => Value): Typed['evaluate'] => {
      return (frame) => {
        const history = leaving.has(frame) ? undefined : state().streams.get(slot)?.history?.();
        const start = history?.positionOf?.(frame[slot] as EplEvent) ?? 0;
        return history && start >= 0 ? read(history, frame, start) : null;
      };
    };
    if (name === 'prevcount') return { type: { kind: 'long' }, evaluate: reading((history) => history.size) };
    if (name === 'prevwindow') {
      const all = (history: History, frame: Frame): Value =>
        history.size === 0
          ? null
          : Array.from({ length: history.size }, (_, at) => valueOf(frame, history.at(at)));
      return { type: { kind: 'array', element: value.type }, evaluate: reading(all) };
    }
    const fromTail = name === 'prevtail';
    const one = (history: History, frame: Frame, start: number): Value => {
      const steps = index ? Math.trunc(Number(index.evaluate(frame) ?? NaN)) : fromTail ? 0 : 1;
      if (!(steps >= (fromTail ? 0 : -start) && steps < history.size)) return null;
      return valueOf(frame, history.at(fromTail ? history.size - 1 - steps : start + steps));
    };
    return { type: value.type, evaluate: reading(one) };
  }
}
