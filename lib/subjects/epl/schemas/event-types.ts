import { CompileError } from '../errors';
import { suggestion } from '../expressions/names';
import { sameType, typeText } from '../expressions/typing';
import type { Span } from '../../../base/text/splice';
import type { Name, TypeName } from '../syntax/expression-tree';
import type { Field, StatementBody } from '../syntax/statement-tree';
import type { EplType, EventType } from '../types';
import { resolveTypeName } from '../expressions/type-names';

export type Schema = Omit<StatementBody & { kind: 'schema' }, 'kind'>;

/** The event types of one module, by name. */
export class EventTypes {
  private readonly types = new Map<string, EventType>();

  /** `schemaless`: whether the module declares no schema, so that any name is a type. */
  constructor(private readonly schemaless = false) {}

  get(name: string): EventType | undefined {
    return this.types.get(name);
  }

  names(): string[] {
    return [...this.types.keys()];
  }

  /** Throws if there is no such type; in a module with no schema, makes an open one. */
  eventType(name: Name): EventType {
    const type = this.types.get(name.text);
    if (type) return type;
    if (this.schemaless) return this.open(name);
    throw new CompileError(`unknown event type '${name.text}'${suggestion(name.text, this.names())}`, name);
  }

  /** A new type that takes its properties from its events. */
  open(name: Name): EventType {
    return this.define(name, new Map(), true);
  }

  /** A new type with these properties, such as a stream's from the columns that are inserted into it. */
  define(
    name: Name,
    properties: Map<string, EplType>,
    open = false,
    supertypes: EventType[] = [],
  ): EventType {
    if (this.types.has(name.text))
      throw new CompileError(`there is already a type named '${name.text}'`, name);
    const type = { name: name.text, properties, supertypes, open };
    this.types.set(name.text, type);
    return type;
  }

  declare(schema: Schema): EventType {
    const { name, fields, inherits, copyFrom } = schema;
    const parents = inherits.map((parent) => this.eventType(parent));
    const properties = new Map<string, EplType>();
    const take = (from: Iterable<[string, EplType]>, at: Span): void => {
      for (const [property, type] of from) {
        const earlier = properties.get(property);
        if (earlier && earlier.kind !== 'object' && !sameType(earlier, type) && !isSubtype(type, earlier)) {
          throw new CompileError(
            `'${property}' cannot be both ${typeText(earlier)} and ${typeText(type)}`,
            at,
          );
        }
        properties.set(property, type);
      }
    };
    for (const source of [...inherits, ...copyFrom]) take(this.eventType(source).properties, source);
    take(this.propertiesOf(fields), name);
    const supertypes = new Set(parents.flatMap((parent) => [parent, ...parent.supertypes]));
    const type = this.define(
      name,
      properties,
      parents.some(({ open }) => open),
      [...supertypes],
    );
    type.times = timesOf(schema, type);
    return type;
  }

  propertiesOf(fields: readonly Field[]): Map<string, EplType> {
    const properties = new Map<string, EplType>();
    for (const { name, type } of fields) {
      if (properties.has(name.text))
        throw new CompileError(`the property '${name.text}' is declared twice`, name);
      properties.set(name.text, this.resolve(type));
    }
    return properties;
  }

  resolve(typeName: TypeName): EplType {
    return resolveTypeName(typeName, (name) => this.typeNamed(name));
  }

  /** As `Environment.typeNamed`. */
  typeNamed(name: string): EplType | undefined {
    const event = this.types.get(name);
    return event && { kind: 'event', event };
  }
}

function isSubtype(type: EplType, of: EplType): boolean {
  return type.kind === 'event' && of.kind === 'event' && type.event.supertypes.includes(of.event);
}

function timesOf({ startsAt, endsAt }: Schema, { properties, supertypes }: EventType): EventType['times'] {
  const inherited = supertypes.find(({ times }) => times)?.times;
  if (endsAt && !startsAt) throw new CompileError('endtimestamp needs a starttimestamp', endsAt);
  if (!startsAt) return inherited;
  for (const name of [startsAt, endsAt ?? startsAt]) {
    if (properties.get(name.text)?.kind !== 'long')
      throw new CompileError(`a timestamp must be a property of type long, and '${name.text}' is not`, name);
  }
  if (inherited && (inherited.start !== startsAt.text || (endsAt && inherited.end !== endsAt.text)))
    throw new CompileError('the timestamps must be those of the inherited type', startsAt);
  return { start: startsAt.text, end: endsAt?.text ?? inherited?.end ?? startsAt.text };
}
