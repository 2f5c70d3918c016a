// Which outputs one `expect` or `never` is about.
import { messageOf, type OutputFilter } from '../../../base/events/yaml-tests/model';
import { soleEntityOf } from '../../../base/events/yaml-tests/service-call';
import { fieldOf, isJsonObject, objectIn, type Json, type JsonPath } from '../../../base/input/json';
import { topicMatches } from '../../../base/mqtt/topic';
import { parseField } from '../../../spec/templates/fields';
import type { FieldDifference, FieldRules } from '../../comparison/field-rules';
import type { OutputNames } from '../../subject';
import type { Output } from './outputs';
import { childOf, filledIn, fits, valueAtPath, type Leniency } from './values';

/** Numbers in an error's text are times, values and places in code, which change. */
export const errorHas = (message: string, part: string): boolean =>
  message.replace(/\d+/g, '#').includes(part.replace(/\d+/g, '#'));

export const overlap = (one: string, other: string): boolean =>
  topicMatches(one, other) || topicMatches(other, one);

export class Filter {
  private readonly message: Json;
  private readonly paths: [path: JsonPath, pattern: Json][];
  /** A debug node that shows a topic is no device. */
  private readonly skipsDebug: boolean;
  /** Nor does a pin or a chart publish the topic that its message still has. */
  private readonly wantsBroker: boolean;
  private readonly skipsProbes: boolean;

  constructor(
    readonly written: OutputFilter,
    known: () => OutputNames | undefined,
  ) {
    const { name, topic, value, where = {} } = written;
    this.message = messageOf('expect', written);
    const fields = Object.entries(value === undefined ? where : { payload: value, ...where });
    this.paths = fields.map(([field, values]) => {
      // As in a rule, `data.x` is the field x of a line's data.
      const [head = '', ...rest] = parseField(field, []);
      return [head === 'data' ? rest : [head, ...rest], Array.isArray(values) ? { oneOf: values } : values];
    });
    const { published = [], publishesAny = false } =
      (name === undefined && topic !== undefined && known()) || {};
    const isFixed = published.some((other) => overlap(topic ?? '', other));
    this.skipsDebug = isFixed || publishesAny;
    this.wantsBroker = isFixed || (publishesAny && topic?.includes('/') === true);
    this.skipsProbes = name !== undefined && (known()?.parts.includes(name) ?? false);
  }

  onlyShowsTopic({ kind, showsTopic = false }: Output): boolean {
    return kind === 'debug' ? this.skipsDebug : showsTopic && this.wantsBroker;
  }

  /** Whether it has the name, topic, entity and service, whatever else it holds. */
  isAt(output: Output): boolean {
    return this.formsAt(output).length > 0;
  }

  accepts(output: Output, how?: Leniency): boolean {
    const { error } = this.written;
    return this.formsAt(output).some((form) => {
      if (error === undefined) return this.hasMessage(form, output, how) && this.hasPaths(form, output, how);
      return (
        error === true || (typeof error === 'string' ? errorHas(String(form), error) : fits(error, form))
      );
    });
  }

  /** For an exact test: the first field in which the whole message is not the one that the step gives. */
  differenceFrom(output: Output, rules: FieldRules): FieldDifference | undefined {
    const [concealed = null, revealed = concealed] = output.forms;
    const differenceOf = (data: Json): FieldDifference | undefined =>
      rules.firstDifference(output.channel, this.wholeFor(data), data);
    const difference = differenceOf(concealed);
    return difference && revealed !== concealed && !differenceOf(revealed) ? undefined : difference;
  }

  acceptsWhole(output: Output, rules: FieldRules): boolean {
    if (output.kind !== 'line' && output.kind !== 'debug') return this.accepts(output);
    return (
      this.formsAt(output).some((form) => this.hasPaths(form, output)) && !this.differenceFrom(output, rules)
    );
  }

  private wholeFor(data: Json): Json {
    const given = filledIn(this.message, data) ?? null;
    if (!isJsonObject(given) || !isJsonObject(data)) return given;
    const { topic, service, entity } = this.written;
    const checked = [
      ...(topic === undefined ? [] : ['topic']),
      ...(service === undefined ? [] : ['domain', 'service']),
      ...(entity !== undefined && soleEntityOf(data.target) === entity ? ['target'] : []),
      ...this.paths.map(([[head]]) => String(head)),
    ];
    return { ...Object.fromEntries(Object.entries(data).filter(([key]) => checked.includes(key))), ...given };
  }

  private formsAt(output: Output): Json[] {
    const { name, topic, entity, service, error, removed = false } = this.written;
    const { kind, names, forms, isCall } = output;
    if ((kind === 'error') !== (error !== undefined) || (output.removed ?? false) !== removed) return [];
    if (name !== undefined && !names.includes(name)) return [];
    if (this.onlyShowsTopic(output) || (kind === 'probe' && this.skipsProbes)) return [];
    const isNamed = name !== undefined || (kind === 'state' && (entity ?? topic) === output.channel);
    if (!isNamed && (kind === 'state' || kind === 'device' || kind === 'probe')) return [];
    if (service !== undefined && !(isCall && names.includes(service))) return [];
    if (entity !== undefined && !isCall && kind !== 'state') return [];
    // An entity's id may also stand as a name or a topic.
    const aimedAt =
      entity ??
      (isCall
        ? [name, topic].find((id) => id && forms.some((form) => fieldOf(form, 'entity_id') === id))
        : undefined);
    return forms.filter((form) => {
      if (aimedAt !== undefined && fieldOf(form, 'entity_id') !== aimedAt) return false;
      if (topic === undefined || topic === aimedAt) return true;
      const own = fieldOf(form, 'topic');
      return typeof own === 'string' && !isCall && topicMatches(topic, own);
    });
  }

  private hasMessage(form: Json, output: Output, how?: Leniency): boolean {
    if (!isJsonObject(this.message) || 'is' in this.message) return fits(this.message, form, how);
    return Object.entries(this.message).every(([key, pattern]) =>
      this.hasField([key], pattern, form, output, how),
    );
  }

  private hasPaths(form: Json, output: Output, how?: Leniency): boolean {
    return this.paths.every(([path, pattern]) => this.hasField(path, pattern, form, output, how));
  }

  private hasField(path: JsonPath, pattern: Json, form: Json, output: Output, how?: Leniency): boolean {
    const [head, ...rest] = path;
    const isText = head === 'payload' && (output.isText || output.isCall || how?.isText);
    if (isText && rest.length > 0) return fits(pattern, valueAtPath(parsed(childOf(form, head)), rest), how);
    const actual = valueAtPath(form, path);
    // The trace leaves out what MQTT has by default.
    const usual =
      output.isText && path.length === 1 ? childOf({ retain: false, qos: 0 }, head ?? '') : undefined;
    // Of a call's forms, only those of its entities have a payload.
    if (output.isCall && head === 'payload' && !('payload' in objectIn(form))) return false;
    return fits(pattern, actual === undefined ? usual : actual, { ...how, isText });
  }
}

function parsed(payload: Json | undefined): Json | undefined {
  try {
    return typeof payload === 'string' ? (JSON.parse(payload) as Json) : payload;
  } catch {
    return payload;
  }
}
