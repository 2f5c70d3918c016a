import { parseDuration } from '../../base/time/duration';
import { RuleError, type Rule, type Selector } from './rule';
import { DEVICE, Selection } from './selector';
import { comment, durationLiteral, type Names } from './text';

/** An event type that has been declared. */
export interface Declared {
  /** Matches these events, whatever their device. */
  name: string;
  /** Matches those of the device at hand, if the rule is per device. */
  use: string;
}

/** Gathers the lines of one rule. */
export class RuleWriter {
  readonly declarations: string[] = [];
  readonly equations: string[] = [];
  private readonly selections: Selection[] = [];
  private title = '';

  constructor(
    private readonly rule: Rule,
    readonly names: Names,
  ) {}

  get perDevice(): boolean {
    return this.selections.some(({ per }) => per !== undefined);
  }

  select(setting: string, selector: Selector): Selection {
    const selection = new Selection(selector, setting, this.rule.per);
    this.selections.push(selection);
    return selection;
  }

  /** Starts the rule's lines, and gives the name of its main equation. */
  begin(description: string): string {
    const without = this.selections.find(({ per }) => per === undefined);
    if (without && this.perDevice)
      throw new RuleError(`"${without.setting}" needs a "per" too`, [without.setting]);
    this.title = comment(this.rule.name ?? description);
    this.declarations.push(comment(this.rule.name ? `${this.rule.name}: ${description}` : description));
    return this.names.equation(this.rule.name ?? `${this.selections[0]?.words} ${this.rule.type}`);
  }

  declare(head: string, matcher: string, note?: string): void {
    this.declarations.push(`${head} matches ${matcher};${note ? ` ${comment(note)}` : ''}`);
  }

  declareEvents(selection: Selection): Declared {
    const name = this.names.type(selection.words);
    this.declare(name, selection.matcher());
    if (this.perDevice) this.declare(this.use(name), selection.deviceMatcher());
    return { name, use: this.use(name) };
  }

  /** Declares the type of all the events that the rule looks at. */
  declareRelevant(main: string, types: Declared[]): string {
    const name = this.names.type(main, 'Event');
    this.declare(name, types.map((type) => type.name).join(' | '));
    return name;
  }

  /** A violation quotes one line, so each says which rule it serves. */
  define(head: string, body: string): void {
    this.equations.push(`${head} = ${body}; ${this.title}`);
  }

  /** An event type with its arguments, after the device if there is one. */
  use(name: string, ...args: string[]): string {
    const all = this.afterDevice(args);
    return all ? `${name}(${all})` : name;
  }

  /** The same for an equation. */
  reference(name: string, ...args: string[]): string {
    const all = this.afterDevice(args);
    return all ? `${name}<${all}>` : name;
  }

  duration(setting: string, written: string | number): string {
    const milliseconds = /[a-z]/i.test(String(written)) ? parseDuration(String(written)) : undefined;
    if (milliseconds === undefined || milliseconds < 1 || milliseconds > Number.MAX_SAFE_INTEGER)
      throw new RuleError(`"${setting}" must be a time with its unit, like 500ms, 30s, 5min or 2h`, [
        setting,
      ]);
    return durationLiteral(milliseconds);
  }

  private afterDevice(args: string[]): string {
    return (this.perDevice ? [DEVICE, ...args] : args).join(', ');
  }
}
