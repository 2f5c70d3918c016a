// `prev` and its family read a stream's window as it is now; `prior` reads the order in which events came.
import { CompileError } from '../errors';
import { compileExpression, slotsRead } from '../expressions';
import type { Scope, Typed } from '../expressions/scope';
import type { Compiler, Host, Part, Update } from '../runtime/contracts';
import type { Call, Expression } from '../syntax/expression-tree';
import { startsWithAggregate } from '../syntax/aggregate-names';
import type { Select } from '../syntax/statement-tree';
import { contains } from '../syntax/walk';
import type { EplEvent, Value } from '../types';
import { EventQueue } from '../values/event-queue';
import type { Events, History } from '../windows/window';
import type { CompiledStream, OpenStream } from './stream';
import type { Archive } from '../state/archive';
import { codeOf, inline, ofEvent } from '../expressions/inline';
import { type Code, js, literal, Local, NOTHING, slotCode } from '../values/code';

const FUNCTIONS = ['prev', 'prevtail', 'prevwindow', 'prevcount', 'prior'];

export function lookBackCall(expression: Expression): Call | undefined {
  if (expression.kind !== 'chain' || expression.root) return undefined;
  const [link] = expression.links;
  return link?.kind === 'call' && FUNCTIONS.includes(link.name.text.toLowerCase()) ? link : undefined;
}

/** A row that leaves has no `prev`, so a condition on that would let rows into an aggregate and never out again. */
export function checkPrev({ columns, where, having }: Select): void {
  const selected = columns.map(({ expression }) => expression).concat(having ?? []);
  if (!selected.some((expression) => contains(expression, startsWithAggregate))) return;
  const isPrev = (part: Expression): boolean => /^prev/i.test(lookBackCall(part)?.name.text ?? '');
  const condition = [where, having].find((each) => each && contains(each, isPrev));
  if (condition)
    throw new CompileError(
      'prev cannot be in where or having beside an aggregate: use first or last',
      condition,
    );
}

/** For each event of a stream, those that came the wanted distances before it. */
class Priors {
  private readonly recent = new EventQueue();
  /** Unset if rows are made of each event as it comes, and never later. */
  private earlier: WeakMap<EplEvent, (EplEvent | undefined)[]> | undefined;
  private readonly reach: number;

  constructor(
    private readonly distances: number[],
    private readonly fleeting: boolean,
  ) {
    this.reach = Math.max(...distances);
    this.earlier = fleeting ? undefined : new WeakMap();
  }

  note(events: Events): void {
    if (this.fleeting) this.earlier = events.length > 1 ? new WeakMap() : undefined;
    const { recent, earlier } = this;
    for (const event of events) {
      // A copy, or each event would keep the one before it alive, back to the very first.
      recent.push(earlier ? { ...event } : event);
      if (recent.size > this.reach + 1) recent.takeOldest();
      earlier?.set(
        event,
        this.distances.map((distance) => recent.at(distance)),
      );
    }
  }

  forget(event: EplEvent): void {
    this.earlier?.delete(event);
  }

  before(event: EplEvent, which: number): EplEvent | undefined {
    return this.earlier ? this.earlier.get(event)?.[which] : this.recent.at(this.distances[which] as number);
  }

  persist(archive: Archive): void {
    this.recent.persist(archive);
    if (this.earlier && !this.fleeting) archive.weak(this.earlier);
  }
}

interface State extends Part {
  /** Both by slot. */
  streams: OpenStream[];
  priors: Priors[];
}

/** Opens a statement's streams, and compiles the functions that look back along them. */
export class LookBack {
  /** Whether rows that leave need `true` in the slot after those of the streams, as `prev` is null for them. */
  marks = false;
  private readonly distances = new Map<number, number[]>();
  private state: (() => State) | undefined;

  constructor(
    /** By slot. */
    private readonly streams: Map<number, CompiledStream>,
    private readonly compiler: Compiler,
    /** Whether rows that leave are reported, and whether each row is made only as its event comes. */
    private readonly options = { marksLeaving: false, fleeting: false },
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
    const priors = distances && new Priors(distances, this.options.fleeting);
    const noting: Update<EplEvent> = (inserted, removed) => {
      priors?.note(inserted);
      // Esper knows nothing of what came before an event that leaves a named window.
      if (stream.named) for (const event of removed) priors?.forget(event);
      update(inserted, removed);
    };
    const opened = stream.open(host, priors ? noting : update);
    const state = this.state?.();
    if (state) state.streams[slot] = opened;
    if (state && priors) state.priors[slot] = priors;
    return opened;
  }

  /** Has to come before whatever opens the streams is made a local state, as a subquery is. */
  prepare(): () => State {
    return (this.state ??= this.compiler.local((): State => {
      const [streams, priors]: [OpenStream[], Priors[]] = [[], []];
      const persist = (archive: Archive): void => {
        priors.forEach((each, slot) => {
          // A named window's events are another statement's, but what came before them is known only here.
          if (this.streams.get(slot)?.named) archive.value([...(streams[slot]?.contents() ?? [])]);
          each.persist(archive);
        });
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
    const read = ofEvent(value.evaluate, slot);
    const valueOf = (event: EplEvent | undefined): Value => (event ? read(event) : null);
    const [own, found] = [slotCode(slot), new Local()];
    const valueAt = (event: Code): Typed => ({
      type: value.type,
      evaluate: inline(js`(${found} = ${event}) === undefined ? null : ${read}(${found})`),
    });

    if (name === 'prior') {
      if (!index?.constant || index.type.kind !== 'int' || Number(index.evaluate([])) < 0) {
        throw new CompileError('prior needs a constant int, 0 or more, for the position', first);
      }
      const distances = this.distances.get(slot) ?? [];
      this.distances.set(slot, distances);
      const which = distances.push(Number(index.evaluate([]))) - 1;
      return valueAt(js`${state}().priors[${literal(slot)}]?.before(${own}, ${which})`);
    }

    const { views } = stream;
    if (views?.windows.length !== 1 || views.derived || views.windows[0]?.unordered) {
      throw new CompileError(
        `${name} needs the stream to have one window that keeps an order, such as #length`,
        call,
      );
    }
    this.marks = this.options.marksLeaving;
    const [history, start] = [new Local(), new Local()];
    const isThere = js`${this.marks ? js`${slotCode(this.streams.size)} !== true &&` : NOTHING}
      (${history} = ${state}().streams[${literal(slot)}]?.history?.()) !== undefined &&
      (${start} = ${history}.positionOf?.(${own}) ?? 0) >= 0`;
    if (name === 'prevcount')
      return { type: { kind: 'long' }, evaluate: inline(js`${isThere} ? ${history}.size : null`) };
    if (name === 'prevwindow') {
      const all = (events: History): Value =>
        events.size === 0 ? null : Array.from({ length: events.size }, (_, at) => valueOf(events.at(at)));
      return {
        type: { kind: 'array', element: value.type },
        evaluate: inline(js`${isThere} ? ${all}(${history}) : null`),
      };
    }
    const fromTail = name === 'prevtail';
    const steps = index
      ? js`Math.trunc(Number(${codeOf(index.evaluate)} ?? NaN))`
      : literal(fromTail ? 0 : 1);
    return valueAt(
      js`${isThere} ? ${fromTail ? countedFromTail : countedBack}(${history}, ${steps}, ${start}) : undefined`,
    );
  }
}

function countedBack(history: History, steps: number, start: number): EplEvent | undefined {
  return steps >= -start && steps < history.size ? history.at(start + steps) : undefined;
}

function countedFromTail(history: History, steps: number): EplEvent | undefined {
  return steps >= 0 && steps < history.size ? history.at(history.size - 1 - steps) : undefined;
}
