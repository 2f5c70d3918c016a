// Contexts that divide the events of a type: by key, or into categories.
import { CompileError } from '../errors';
import { compileExpression, groupingValue, keyOf, keyOfValue, plainProperty } from '../expressions';
import type { Slot, Typed } from '../expressions/scope';
import type { CompiledFilter, Compiler, FilterKey } from '../runtime/contracts';
import { allOf } from '../runtime/filter-index';
import type { Span } from '../../../base/text/splice';
import type { Expression } from '../syntax/expression-tree';
import type { Filter } from '../syntax/pattern-tree';
import { printExpression } from '../syntax/print';
import type { ContextDefinition } from '../syntax/statement-tree';
import type { EplEvent, EplType, EventType, Value } from '../types';
import { compileBoundary } from './boundaries';
import type { Context, Partitions } from './partitions';

export type Kind = Omit<Context, 'type' | 'members'> & { properties: Map<string, EplType> };

export function compileKeyed(
  definition: ContextDefinition & { kind: 'keyed' },
  compiler: Compiler,
  partitions: Partitions,
): Kind {
  const types = new Divided();
  const properties = new Map<string, EplType>();
  const entries = definition.keys.map(({ filter, properties: written }, place) => {
    const own = slotOf(filter, compiler);
    const readers = written.map((expression) => keyReader(expression, own, compiler));
    if (place === 0) readers.forEach(({ type }, index) => properties.set(`key${index + 1}`, type));
    if (
      readers.length !== properties.size ||
      readers.some(({ type }, index) => type.kind !== properties.get(`key${index + 1}`)?.kind)
    ) {
      throw new CompileError('each type of a context must have keys of the same number and types', filter);
    }
    const compiled = compiler.filter(filter, own, compiler.scope);
    types.add(compiled.type, filter);
    const names = written.map((key) => plainProperty(key, { ...compiler.scope, slots: [own] })?.property);
    return { filter: compiled, readers, names };
  });
  const end =
    definition.terminatedBy && compileBoundary(definition.terminatedBy, compiler, partitions.dispatcher);
  for (const [name, type] of end?.tags ?? []) properties.set(name, type);
  const narrow = (filter: CompiledFilter, values: Value[]): CompiledFilter => {
    const entry = entries[types.indexOf(filter.type)];
    if (!entry) return filter;
    const keys = entry.readers.map(({ property, read }, index): FilterKey => ({
      property,
      read,
      matchesNull: true,
      value: () => values[index] ?? null,
    }));
    return both({ ...filter, keys: [...keys, ...filter.keys] }, entry.filter);
  };
  return {
    properties,
    ...types.admissions(),
    keyOf(expression, scope) {
      const read = plainProperty(expression, scope);
      const owner = read && scope.slots.find(({ slot }) => slot === read.slot)?.type;
      if (!read || owner?.kind !== 'event') return undefined;
      const place =
        entries.find(({ filter }) => filter.type === owner.event)?.names.indexOf(read.property) ?? -1;
      if (place === -1) return undefined;
      const name = `key${place + 1}`;
      return {
        type: read.type,
        evaluate: () => partitions.dispatcher.current?.partition.properties[name] ?? null,
      };
    },
    controller: {
      open(host) {
        const known = new Set<unknown>();
        for (const { filter, readers } of entries) {
          host.subscribe(filter, [], (event) => {
            const values = readers.map(({ read }) => read(event));
            const key = keyOf(values);
            if (known.has(key)) return;
            known.add(key);
            const partition = {
              properties: Object.fromEntries(
                readers.map(({ evaluate }, index) => [`key${index + 1}`, evaluate([event])]),
              ),
              narrow: (other: CompiledFilter) => narrow(other, values),
            };
            partitions.begin(host, partition, partitions.causeOf(event), end, () => known.delete(key));
          });
        }
        return { cancel() {} };
      },
    },
  };
}

export function compileCategories(
  definition: ContextDefinition & { kind: 'categories' },
  compiler: Compiler,
  partitions: Partitions,
): Kind {
  const { filter } = definition;
  const own = slotOf(filter, compiler);
  const types = new Divided();
  types.add(compiler.eventType(filter.type), filter);
  const categories = definition.categories.map(({ label, condition }) => {
    const test = compiler.filter(
      { ...filter, conditions: [...filter.conditions, condition] },
      own,
      compiler.scope,
    );
    const narrow = (other: CompiledFilter): CompiledFilter =>
      types.indexOf(other.type) === -1 ? other : both(other, test);
    return { properties: { label: label.text }, narrow };
  });
  return {
    properties: new Map([['label', { kind: 'string' }]]),
    ...types.admissions(),
    controller: {
      open(host) {
        for (const category of categories) partitions.begin(host, category, []);
        return { cancel() {} };
      },
    },
  };
}

/** The types that a context divides, and the named windows that are like them. */
class Divided {
  private readonly places = new Map<EventType, number>();

  add(type: EventType, at: Span): void {
    if (this.indexOf(type) !== -1) throw new CompileError(`the context has ${type.name} twice`, at);
    this.places.set(type, this.places.size);
  }

  indexOf(type: EventType): number {
    return (
      [type, ...type.supertypes].map((each) => this.places.get(each)).find((place) => place !== undefined) ??
      -1
    );
  }

  admissions(): Pick<Context, 'admitReader' | 'admitWindow'> {
    const names = [...this.places.keys()].map(({ name }) => name).join(' or ');
    return {
      admitReader: (read, at) => {
        if ([...read].some((type) => this.indexOf(type) !== -1)) return;
        throw new CompileError(`a statement in this context must read ${names}`, at);
      },
      admitWindow: (window, like, at) => {
        const place = like ? this.indexOf(like) : -1;
        if (place === -1)
          throw new CompileError(`a named window in this context must be created as ${names}`, at);
        this.places.set(window, place);
      },
    };
  }
}

function slotOf(filter: Filter, compiler: Compiler): Slot {
  const event = compiler.eventType(filter.type);
  return { slot: 0, names: [event.name], type: { kind: 'event', event }, implicit: true };
}

function keyReader(
  expression: Expression,
  own: Slot,
  compiler: Compiler,
): Typed & { property: string; read(event: EplEvent): Value } {
  const typed = compileExpression(expression, { ...compiler.scope, slots: [own] });
  const grouped = groupingValue(typed);
  return {
    ...typed,
    property: `key ${printExpression(expression)}`,
    read: (event) => keyOfValue(grouped([event])),
  };
}

/** `filter`, for the events that pass the context's own filter too. */
function both(filter: CompiledFilter, { keys, rest }: CompiledFilter): CompiledFilter {
  const tests = [rest && ((frame: Value[]) => rest([frame[filter.slot] ?? null])), filter.rest];
  return {
    ...filter,
    keys: [...filter.keys, ...keys],
    rest: allOf(tests.filter((test) => test !== undefined)),
  };
}
