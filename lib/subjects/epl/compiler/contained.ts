// `Order[items]`: the events that an event holds.
import { CompileError } from '../errors';
import { compileCondition, compileExpression, converter } from '../expressions';
import { onlyLink } from '../syntax/walk';
import type { Environment, Frame, Scope, Slot } from '../expressions/scope';
import { typeText, UNTYPED } from '../expressions/typing';
import { isEvent } from '../expressions/values';
import type { Compiler, Container } from '../runtime/contracts';
import { compileSelection, refuseRepeats, rowBuilder, type Selection } from '../select/columns';
import type { Expression, Name } from '../syntax/expression-tree';
import type { Contained } from '../syntax/pattern-tree';
import type { EplEvent, EplType, EventType, Value } from '../types';
import { noteWhole } from '../values/usage';

interface Step {
  /** The events of this level, given those of the levels above. */
  items(frame: Frame): EplEvent[] | undefined;
  holds: ((frame: Frame) => boolean) | undefined;
}

export function compileContained(
  levels: Contained[],
  outermost: EventType,
  names: string[],
  compiler: Compiler,
): Container {
  const slots: Slot[] = [{ slot: 0, names, type: { kind: 'event', event: outermost }, implicit: true }];
  const { environment } = compiler.scope;
  const selection: Selection = { cells: [], open: [] };
  let type = outermost;
  const steps = levels.map((level): Step => {
    // The innermost event is asked for a name first.
    const around: Scope = { slots: slots.slice(0, -1), environment };
    const [event, items] = compileItems(
      level,
      { slots: slots.slice(-1), outer: around, environment },
      compiler,
    );
    const own: Slot = {
      slot: slots.length,
      names: level.alias ? [level.alias.text] : [],
      type: { kind: 'event', event },
      implicit: true,
    };
    slots.push(own);
    type = event;
    const scope = event.open ? openScope([...slots], environment) : { slots: [...slots], environment };
    const { cells, open } = compileSelection(level.columns, scope, [own]);
    selection.cells.push(...cells);
    selection.open.push(...open);
    return { items, holds: level.where && compileCondition(level.where, scope) };
  });
  refuseRepeats(selection.cells);
  const selects = levels.some(({ columns }) => columns.length > 0);
  // Windows tell events apart by identity, so each row is a new object.
  const row = selects
    ? rowBuilder(selection)
    : (frame: Frame): EplEvent => ({ ...(frame.at(-1) as EplEvent) });
  const gather = (frame: Frame, found: EplEvent[]): EplEvent[] => {
    const step = steps[frame.length - 1];
    if (!step) found.push(row(frame));
    for (const item of step?.items(frame) ?? []) {
      const inner = [...frame, item];
      if (!step?.holds || step.holds(inner)) gather(inner, found);
    }
    return found;
  };
  const properties = new Map(selection.cells.map((cell) => [cell.name, cell.type]));
  return {
    type: selects ? { name: 'row', properties, supertypes: [], open: selection.open.length > 0 } : type,
    eventsIn(container) {
      const found = gather([container], []);
      const isPlain = !selects && steps.length === 1;
      return found.length > 0 || (isPlain && steps[0]?.items([container])) ? found : undefined;
    },
  };
}

/** With no schema, a name belongs to the innermost event that has a value for it. */
function openScope(slots: Slot[], environment: Environment): Scope {
  const special: Scope['special'] = (expression) => {
    const link = onlyLink(expression);
    if (link?.kind !== 'property' || environment.variable(link.name.text)) return undefined;
    if (slots.some(({ names }) => names.includes(link.name.text))) return undefined;
    const chain: Expression = { ...expression, kind: 'chain', links: [{ ...link, dynamic: true }] };
    const readers = slots.map((slot) => compileExpression(chain, { slots: [slot], environment }).evaluate);
    return {
      type: UNTYPED,
      evaluate: (frame) => readers.reduceRight<Value>((found, read) => found ?? read(frame), null),
    };
  };
  return { slots: slots.slice(-1), outer: { slots: slots.slice(0, -1), environment }, special, environment };
}

function compileItems(
  { source, eventType }: Contained,
  scope: Scope,
  compiler: Compiler,
): [EventType, Step['items']] {
  const { type, evaluate } = compileExpression(source, scope);
  noteWhole(type);
  const element = type.kind === 'array' ? type.element : type;
  const valuesIn = (frame: Frame): Value[] | undefined => {
    const value = evaluate(frame);
    return value === null ? undefined : [value].flat();
  };
  if (element.kind === 'event') return [element.event, (frame) => valuesIn(frame)?.filter(isEvent)];
  if (!eventType && element.kind === 'untyped') {
    const open = { name: 'contained', properties: new Map(), supertypes: [], open: true };
    return [open, (frame) => valuesIn(frame)?.filter(isEvent)];
  }
  if (type.kind !== 'array' && type.kind !== 'untyped')
    throw new CompileError(`expected events or an array, but this is of type ${typeText(type)}`, source);
  if (!eventType)
    throw new CompileError('these are not events: name a type for them, as in [words@type(Word)]', source);
  const event = compiler.types.eventType(eventType);
  const make = eventMaker(element, event, eventType);
  return [event, (frame) => valuesIn(frame)?.map(make).filter(isEvent)];
}

/** A plain value becomes the one property of its event. */
function eventMaker(element: EplType, event: EventType, at: Name): (value: Value) => EplEvent | null {
  const [only, other] = event.properties;
  const asEvent = converter(UNTYPED, { kind: 'event', event }, at);
  if (element.kind !== 'untyped' && (!only || other))
    throw new CompileError(`${event.name} must have exactly one property, for each value`, at);
  const convert = only && !other ? converter(element, only[1], at) : undefined;
  return (value) =>
    only && convert && !isEvent(value) ? { [only[0]]: convert(value) } : (asEvent(value) as EplEvent | null);
}
