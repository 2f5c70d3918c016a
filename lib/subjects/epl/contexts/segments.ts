// Contexts that divide the events of a type: by key, by hash, or into categories.
import { CompileError } from '../errors';
import { compileExpression, groupingValue, keyOfValue, plainProperty } from '../expressions';
import type { Scope, Typed } from '../expressions/scope';
import type { CompiledFilter, Compiler, FilterKey, Handle, Host } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import { allOf } from '../runtime/filter-index';
import type { Expression } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import type { ContextDefinition, NamedFilter } from '../syntax/statement-tree';
import type { EplEvent, EplType, Value } from '../types';
import { compileBoundary, seeing, slotOf } from './boundaries';
import type { Cause, Level, Partitions } from './contracts';
import { Divided } from './divided';
import { compileBucket } from './hashes';
import { keyCode } from '../expressions/analysis';
import { codeOf, inline, ofEvent } from '../expressions/inline';
import type { Key } from '../expressions/values';
import { generate, js, slotCode } from '../values/code';
import { recordCode } from '../values/records';

const MAX_PREALLOCATED = 100_000;

/** A part of an event that decides its partition. */
interface Reader {
  property: string;
  read(event: EplEvent): Value;
}

/** The events of one type, and how they are divided. */
interface Entry {
  filter: CompiledFilter;
  readers: Reader[];
}

/** Events that begin their partition, if it is not open yet. */
interface Opener extends Entry {
  keyOf(event: EplEvent): Key;
  propertiesOf(event: EplEvent): EplEvent;
}

export function compileKeyed(
  definition: ContextDefinition & { kind: 'keyed' },
  compiler: Compiler,
  dispatcher: Dispatcher,
): Level {
  const types = new Divided();
  const keyTypes = new Map<string, EplType>();
  const entries = definition.keys.map((key, place) => {
    const { filter, scope } = compileNamed(key, compiler);
    const readers = key.properties.map((expression) => keyReader(expression, scope));
    if (place === 0) readers.forEach(({ type }, index) => keyTypes.set(`key${index + 1}`, type));
    if (
      readers.length !== keyTypes.size ||
      readers.some(({ type }, index) => type.kind !== keyTypes.get(`key${index + 1}`)?.kind)
    ) {
      throw new CompileError(
        'each type of a context must have keys of the same number and types',
        key.filter,
      );
    }
    types.add(filter.type, key.filter);
    return { filter, readers, names: key.properties.map((each) => plainProperty(each, scope)?.property) };
  });
  const { initiatedBy, terminatedBy } = definition;
  const named = initiatedBy.length > 0 && definition.keys.find(({ alias }) => alias);
  if (named) throw new CompileError('name the event after "initiated by", and not here', named.filter);
  const tags = new Map<string, EplType>();
  const openers = (initiatedBy.length > 0 ? initiatedBy : definition.keys).map((written, place): Opener => {
    const { filter } = (initiatedBy.length === 0 && entries[place]) || compileNamed(written, compiler);
    const readers = entries[types.indexOf(filter.type)]?.readers;
    if (!readers) throw new CompileError(`${filter.type.name} is not in "partition by"`, written.filter);
    const alias = written.alias?.text;
    if (alias !== undefined) tags.set(alias, { kind: 'event', event: filter.type });
    const cells = new Map(readers.map(({ evaluate }, index) => [`key${index + 1}`, codeOf(evaluate)]));
    if (alias !== undefined) cells.set(alias, slotCode(0));
    const propertiesOf = ofEvent(inline<EplEvent>(recordCode([...cells.keys()], [...cells.values()])));
    return { filter, readers, keyOf: keyOfAll(readers), propertiesOf };
  });
  const end = terminatedBy && compileBoundary(terminatedBy, seeing(tags, compiler, dispatcher), dispatcher);
  return {
    properties: new Map([...keyTypes, ...tags, ...(end?.tags ?? [])]),
    end,
    admission: types,
    narrow: narrowing(entries, types),
    // As in Esper, the event that begins an outer partition does not count for "initiated by".
    open: (host, partitions, causes) =>
      follow(openers, host, partitions, initiatedBy.length > 0 ? [] : causes, end !== undefined),
    keyName(expression, scope) {
      const read = plainProperty(expression, scope);
      const owner = read && scope.slots.find(({ slot }) => slot === read.slot)?.type;
      if (!read || owner?.kind !== 'event') return undefined;
      const place =
        entries.find(({ filter }) => filter.type === owner.event)?.names.indexOf(read.property) ?? -1;
      return place === -1 ? undefined : `key${place + 1}`;
    },
  };
}

export function compileHashed(definition: ContextDefinition & { kind: 'hashed' }, compiler: Compiler): Level {
  const { granularity: size, preallocate } = definition;
  const granularity = size.kind === 'literal' && size.type === 'int' ? size.value : 0;
  if (granularity < 1) throw new CompileError('the granularity must be a whole number, 1 or more', size);
  if (preallocate && granularity > MAX_PREALLOCATED)
    throw new CompileError(`with preallocate, the granularity may be at most ${MAX_PREALLOCATED}`, size);
  const types = new Divided();
  const openers = definition.hashes.map((hash): Opener => {
    const { filter, scope } = compileNamed(hash, compiler);
    types.add(filter.type, hash.filter);
    const bucket = compileBucket(hash, granularity, scope);
    const property = `hash ${granularity} ${hash.name.text} ${hash.args.map(printExpression).join()}`;
    const read = ofEvent(bucket);
    return { filter, readers: [{ property, read }], keyOf: read, propertiesOf: () => ({}) };
  });
  return {
    properties: new Map(),
    admission: types,
    narrow: narrowing(openers, types),
    open(host, partitions, causes) {
      if (!preallocate) return follow(openers, host, partitions, causes, false);
      for (let key = 0; key < granularity; key++)
        partitions.begin({ key, values: [key], properties: {} }, causes);
      return { cancel() {} };
    },
  };
}

export function compileCategories(
  { filter, categories }: ContextDefinition & { kind: 'categories' },
  compiler: Compiler,
): Level {
  const types = new Divided();
  types.add(compiler.eventType(filter.type), filter);
  const tests = categories.map(
    ({ condition }) =>
      compileNamed({ filter: { ...filter, conditions: [...filter.conditions, condition] } }, compiler).filter,
  );
  return {
    properties: new Map([['label', { kind: 'string' }]]),
    admission: types,
    narrow: (other, [place]) =>
      types.indexOf(other.type) === -1 ? other : both(other, tests[place as number] as CompiledFilter),
    // As in Esper, they do not see the event that begins the partition around them.
    open(_, partitions) {
      for (const [key, { label }] of categories.entries())
        partitions.begin({ key, values: [key], properties: { label: label.text } }, []);
      return { cancel() {} };
    },
  };
}

function compileNamed(named: NamedFilter, compiler: Compiler): { filter: CompiledFilter; scope: Scope } {
  const own = slotOf(named, compiler);
  return {
    filter: compiler.filter(named.filter, own, compiler.scope),
    scope: { ...compiler.scope, slots: [own] },
  };
}

function keyReader(expression: Expression, scope: Scope): Typed & Reader {
  const typed = compileExpression(expression, scope);
  return {
    ...typed,
    property: `key ${printExpression(expression)}`,
    read: ofEvent(inline(js`${keyOfValue}(${codeOf(groupingValue(typed))})`)),
  };
}

function keyOfAll(readers: Reader[]): Opener['keyOf'] {
  return generate(js`e`, js`return ${keyCode(readers.map(({ read }) => js`${read}(e)`))};`);
}

/** Begins a partition at the first event with each key. If one `mayEnd`, the same event can end it and begin it. */
function follow(
  openers: Opener[],
  host: Host,
  partitions: Partitions,
  causes: Cause[],
  mayEnd: boolean,
): Handle {
  const subscriptions = openers.map(({ filter, readers, keyOf, propertiesOf }) => {
    const take = (event: EplEvent, cause?: Cause): void => {
      const key = keyOf(event);
      if (partitions.has(key)) return;
      const values = readers.map(({ read }) => read(event));
      partitions.begin(
        { key, values, properties: propertiesOf(event) },
        cause ? [cause] : partitions.causeOf(event),
      );
    };
    const subscription = host.subscribe(filter, [], take);
    if (!mayEnd) subscription.ignores = (event) => partitions.has(keyOf(event));
    for (const cause of causes) if (partitions.takes(filter, cause)) take(cause[1], cause);
    return subscription;
  });
  return { cancel: () => subscriptions.forEach((subscription) => subscription.cancel()) };
}

function narrowing(entries: Entry[], types: Divided): Level['narrow'] {
  return (filter, values, isEnd) => {
    const entry = entries[types.indexOf(filter.type)];
    if (!entry) return filter;
    const keys = entry.readers.map(({ property, read }, index): FilterKey => ({
      property,
      read,
      matchesNull: true,
      value: () => values[index] ?? null,
    }));
    const keyed = { ...filter, keys: [...keys, ...filter.keys] };
    return isEnd ? keyed : both(keyed, entry.filter);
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
