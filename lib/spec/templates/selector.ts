import type { JsonPath } from '../../base/input/json';
import { parseField, patternFor, type Demand } from './fields';
import { RuleError, type DeviceKey, type EventFilter, type Scalar, type Selector } from './rule';
import { literal } from './text';

/** A variable, and the field that gives it its value. */
export interface Binding {
  variable: string;
  field: JsonPath;
  at: JsonPath;
}

export const DEVICE = 'device';

/** The events that one setting of a rule names. */
export class Selection {
  /** What to call these events. */
  readonly words: string;
  readonly per?: DeviceKey;
  private readonly perAt: JsonPath;
  private readonly levels?: string[];
  /** The index of the topic level that names the device. */
  private readonly deviceLevel: number;
  private readonly conditions: { field: JsonPath; values: Scalar[]; at: JsonPath }[] = [];

  constructor(
    selector: Selector,
    readonly setting: string,
    perOfRule: DeviceKey | undefined,
  ) {
    const { name, channel, entity, service, topic, value, where = {}, per } = asFilter(selector);
    const want = (field: JsonPath, values: Scalar | Scalar[] | undefined, ...at: JsonPath): void => {
      if (Array.isArray(values) && values.length === 0)
        throw new RuleError(`give the value that "${at.at(-1)}" must have`, [setting, ...at]);
      if (values !== undefined)
        this.conditions.push({ field, values: [values].flat(), at: [setting, ...at] });
    };
    want(['channel'], name, 'name');
    want(['channel'], channel, 'channel');
    want(['channel'], service, 'service');
    want([(name ?? channel ?? service) === undefined ? 'channel' : 'entity_id'], entity, 'entity');
    want(['payload'], value, 'value');
    for (const [field, values] of Object.entries(where))
      want(parseField(field, [setting, 'where', field]), values, 'where', field);
    if (topic === undefined && this.conditions.length === 0)
      throw new RuleError(`"${setting}" needs a name, a topic, a value or a "where"`, [setting]);

    this.per = per ?? perOfRule;
    this.perAt = per === undefined ? ['per'] : [setting, 'per'];
    this.levels = topic?.split('/');
    this.deviceLevel = this.findDeviceLevel();
    const plainLevels = this.levels?.filter((level) => !/^[+#]/.test(level)).slice(-2) ?? [];
    const values = this.conditions.flatMap((condition) => condition.values.slice(0, 1).map(String));
    this.words =
      [...(name === undefined && channel === undefined ? plainLevels : []), ...values].join(' ') || 'message';
  }

  /** A topic holds only text, so a device that it names is never a number. */
  get deviceIsText(): boolean {
    return this.deviceLevel >= 0 || this.per === 'topic';
  }

  /** What follows `matches` in a declaration that binds nothing, or the given field. */
  matcher(binding?: Binding, guards: string[] = []): string {
    return this.write(-1, binding, guards);
  }

  /** The same for a declaration that binds the device. */
  deviceMatcher(): string {
    if (this.deviceLevel >= 0) return this.write(this.deviceLevel);
    return this.write(-1, {
      variable: DEVICE,
      field: parseField(String(this.per), this.perAt),
      at: this.perAt,
    });
  }

  private write(deviceLevel: number, binding?: Binding, otherGuards: string[] = []): string {
    const demands: Demand[] = [];
    const guards: string[] = [];
    // A pattern cannot both bind a field and test it, so that test goes into the guard.
    const boundAt = (field: JsonPath): string | undefined =>
      JSON.stringify(field) === JSON.stringify(binding?.field) ? binding?.variable : undefined;
    for (const [index, { field, values, at }] of this.conditions.entries()) {
      let variable = boundAt(field);
      // So does a negative number, which in a pattern draws a warning that RML reads it otherwise.
      if (!variable && values.some((value) => typeof value === 'number' && value < 0)) {
        variable = `field${index + 1}`;
        demands.push({ field, pattern: variable, at });
      }
      if (variable) guards.push(`contains([${values.map(literal).join(', ')}], ${variable})`);
      else demands.push({ field, pattern: values.map(literal).join(' | '), at });
    }
    if (this.levels) {
      const levels = this.levels.map((level, index) =>
        index === deviceLevel ? `+${DEVICE}` : level.replace(/^\+.*/s, '+'),
      );
      const filter = literal(levels.join('/'));
      const pattern = levels.some((level) => /^[+#]/.test(level)) ? `topic(${filter})` : filter;
      const variable = boundAt(['topic']);
      if (variable) guards.push(`topicMatches(${filter}, ${variable})`);
      else demands.push({ field: ['topic'], pattern, at: [this.setting, 'topic'] });
    }
    if (binding) demands.push({ ...binding, pattern: binding.variable });
    guards.push(...otherGuards);
    return patternFor(demands) + (guards.length > 0 ? ` with ${guards.join(' && ')}` : '');
  }

  private findDeviceLevel(): number {
    const { levels = [], per } = this;
    const at = [this.setting, 'topic'];
    const found = typeof per === 'number' ? per - 1 : levels.indexOf(`+${per ?? '/'}`);
    for (const [index, level] of levels.entries()) {
      if (!/^([^+#]*|\+[^+#]*|#)$/.test(level) || (level === '#' && index < levels.length - 1))
        throw new RuleError('in a topic, + stands for one whole level, and # for all the last ones', at);
      if (/^\+./s.test(level) && index !== found) {
        const advice = `write + alone, or name one level and add "per: ${level.slice(1)}"`;
        throw new RuleError(`the level ${level} has a name that the rule does not use; ${advice}`, at);
      }
    }
    if (typeof per === 'number' && !levels[found]?.startsWith('+'))
      throw new RuleError(`"${this.setting}" needs a topic with + as its level ${per}`, this.perAt);
    return found;
  }
}

function asFilter(selector: Selector): EventFilter {
  if (typeof selector !== 'string') return selector;
  return /\/|^[+#]/.test(selector) ? { topic: selector } : { name: selector };
}
