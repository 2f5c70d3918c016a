import { messageOf } from '../../../../../base/input/input-error';
import type { Message } from '../../../runtime/internals';
import type { Mocked } from '../behaviour';
import { evaluate, valueAt, type Facts, type HomeScope } from './expressions';
import { Home, type Entity, type HomeEvent, type StateChange } from './home';
import { entityFilter, listOf, outputProperties, selects, text, type Condition } from './settings';

const TRUE_STATES = 'y|yes|true|on|home|open';

/** What every Home Assistant node can do: read entities, hear events, compare, and fill in its output. */
export class HomeNode {
  readonly home: Home;
  readonly scope: HomeScope;
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(readonly mocked: Mocked) {
    this.home = mocked.run.shared(Home);
    this.scope = Object.assign(mocked, { states: this.home.states });
    mocked.node.on('close', () => this.timers.forEach((timer) => clearTimeout(timer)));
  }

  /** Runs work that no message caused, as a hop, so that it is counted and comes after start-up. */
  soon(task: () => unknown): void {
    setImmediate(() => {
      (async (): Promise<unknown> => task())().catch((error: unknown) =>
        this.mocked.node.error(messageOf(error)),
      );
    });
  }

  /** Replaces the timer of that name; with no task, only cancels it. */
  after(name: string, delay?: number, task?: () => unknown): void {
    clearTimeout(this.timers.get(name));
    if (task)
      this.timers.set(
        name,
        setTimeout(() => this.soon(task), delay),
      );
  }

  onEvent(wanted: (event: HomeEvent) => boolean, handle: (event: HomeEvent) => unknown): void {
    const listener = (event: HomeEvent): void => {
      if (wanted(event)) this.soon(() => handle(structuredClone(event)));
    };
    this.home.listeners.add(listener);
    this.mocked.node.on('close', () => this.home.listeners.delete(listener));
  }

  /** Hears the changes of the node's entities; with `initially`, their states at start-up too. */
  onChange(handle: (change: StateChange, isInitial: boolean) => unknown, initially = false): void {
    const filter = entityFilter(this.mocked.config);
    const prepared = ({ entity_id, old_state, new_state }: StateChange): StateChange => ({
      entity_id,
      old_state: old_state && this.typed(old_state),
      new_state: this.aged(this.typed(new_state)),
    });
    this.onEvent(
      ({ event_type, entity_id = '' }) => event_type === 'state_changed' && selects(filter, entity_id),
      ({ event }) => handle(prepared(event as StateChange), false),
    );
    for (const [entity_id, entity] of initially ? Object.entries(this.home.states) : []) {
      const change = { entity_id, old_state: entity, new_state: entity };
      if (selects(filter, entity_id)) this.soon(() => handle(prepared(structuredClone(change)), true));
    }
  }

  /** A copy of an entity. One that the scenario never set is its omission and not the flow's error, so it warns. */
  entity(id: string): Entity | undefined {
    if (Object.hasOwn(this.home.states, id))
      return this.aged(structuredClone(this.home.states[id] as Entity));
    const line = JSON.stringify({ time: 0, control: { states: { [id]: 'on' } } });
    this.mocked.run.warn(
      this.mocked.node,
      `${id} has no state, so the message went no further; set it with ${line}`,
    );
    return undefined;
  }

  /** The entity with its state in the type that the node asks for. */
  typed(entity: Entity): Entity {
    const type = text(this.mocked.config, 'stateType', 'state_type') || 'str';
    if (type === 'str') return entity;
    const written = String(entity.state);
    const state = type === 'num' ? parseFloat(written) : this.trueStates.includes(written.toLowerCase());
    return { ...entity, original_state: entity.state, state };
  }

  async holds({ operator, value, type }: Condition, actual: unknown, facts: Facts): Promise<boolean> {
    if (operator === 'jsonata') return !value || (await evaluate(value, facts, this.scope)) === true;
    const isList = operator === 'includes' || operator === 'does_not_include';
    const expected = await this.operand(value, type, isList, facts);
    const equals = (): boolean =>
      type === 're'
        ? new RegExp(value).test(String(actual))
        : (type === 'num' ? Number(actual) : actual) === expected;
    // Loose on purpose: the package orders whatever it is given, as JavaScript does.
    const [left, right] = [actual as number, expected as number];
    switch (operator) {
      case 'is':
      case 'is_not':
        return equals() === (operator === 'is');
      case 'includes':
      case 'does_not_include':
        return (expected as unknown[]).includes(actual) === (operator === 'includes');
      case 'cont':
        return expected !== '' && String(actual).includes(String(expected));
      case 'starts_with':
        return expected !== '' && String(actual).startsWith(String(expected));
      case 'in_group':
        return listOf(this.home.states[String(expected)]?.attributes.entity_id).includes(String(actual));
      case 'gt':
      case '>':
      case 'greater_than':
        return left > right;
      case 'gte':
      case '>=':
        return left >= right;
      case 'lt':
      case '<':
      case 'less_than':
        return left < right;
      case 'lte':
      case '<=':
        return left <= right;
      default:
        return Boolean(actual);
    }
  }

  /** The value of a typed input. */
  async value(value: string, type: string, facts: Facts = {}): Promise<unknown> {
    const { util, node, config } = this.mocked;
    if (type === 'jsonata') return value ? evaluate(value, facts, this.scope) : undefined;
    if (type === 'config') return structuredClone(value ? valueAt(config, value) : config);
    if (type === 'entityState') return this.cast(valueAt(facts.entity, 'state'), value);
    if (/^(data|entity|eventData|prevEntity|results|triggerId)$/.test(type)) return facts[type];
    return util.evaluateNodeProperty(value, type, node, facts.message ?? {});
  }

  /** Sets the node's output properties, on the message or in context. */
  async fill(message: Message, facts: Facts): Promise<Message> {
    const { util, node, config } = this.mocked;
    for (const { property, propertyType, value, valueType } of outputProperties(config)) {
      const result = await this.value(value, valueType, { ...facts, message });
      if (propertyType === 'msg') util.setMessageProperty(message, property, result, true);
      else if (propertyType === 'flow' || propertyType === 'global') {
        const { key, store } = util.parseContextStore(property);
        node.context()[propertyType].set(key, result, store);
      }
    }
    return message;
  }

  private get trueStates(): string[] {
    const states = this.mocked.linked('server').ha_boolean || TRUE_STATES;
    return listOf(Array.isArray(states) ? states : String(states).toLowerCase().split('|'));
  }

  private aged(entity: Entity): Entity {
    return { ...entity, timeSinceChangedMs: Date.now() - Date.parse(entity.last_changed) };
  }

  private cast(state: unknown, to: string): unknown {
    if (to === 'number') return Number(state);
    if (to === 'boolean') return String(state).toLowerCase() === 'true' || Boolean(Number(state));
    return to === 'ha_boolean' ? this.trueStates.includes(String(state)) : state;
  }

  private operand(value: string, type: string, isList: boolean, facts: Facts): unknown {
    if (type === 'entity' || type === 'prevEntity') return valueAt(facts[type], value);
    if (type === 'habool') return this.trueStates;
    if (/^(msg|flow|global|jsonata|bool)$/.test(type)) return this.value(value, type, facts);
    if (isList) return listOf(value);
    return type === 'num' ? parseFloat(value) : value;
  }
}
