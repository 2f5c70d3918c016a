// The Node-RED Companion integration: the entities that a flow makes, and its webhooks, sentences and device triggers.
import type { Message } from '../../../../runtime/internals';
import { fieldsOf } from '../../../fields';
import { pick } from '../../kind';
import type { Entity, Home, HomeEvent } from './home';
import { entityIdOf } from '../../../../model/entity-ids';
import { follow } from './services';
import { listOf } from '../settings';

const stateOf = (entityId: string, value: unknown): string =>
  /^(switch|binary_sensor)\./.test(entityId) && value !== null && value !== undefined
    ? /^(true|on|yes|enable|1)$/i.test(String(value))
      ? 'on'
      : 'off'
    : String(value ?? 'unknown');

/** An entity's state as its node keeps it. */
export const valueOf = ({ entity_id, state }: Entity): unknown =>
  entity_id.startsWith('number.') ? Number(state) : state;

export class Companion {
  /** By the id of the node that made them. */
  private readonly entityIds = new Map<unknown, string>();
  /** The entity that its own node is setting. */
  private updating?: string;

  constructor(private readonly home: Home) {}

  discover({ component, config, node_id, state, attributes }: Message): void {
    const settings = fieldsOf(config);
    const id = entityIdOf(component, settings.name, node_id);
    this.entityIds.set(node_id, id);
    const shown = pick(
      { ...settings, friendly_name: settings.name, min: settings.min_value, max: settings.max_value },
      ...['friendly_name', 'unit_of_measurement', 'device_class', 'options', 'min', 'max'],
    );
    const update = { state: stateOf(id, state), attributes: { ...shown, ...fieldsOf(attributes) } };
    if (!this.home.states[id]) this.home.store(id, update);
  }

  update({ node_id, state, attributes }: Message): void {
    const id = (this.updating = this.entityIds.get(node_id));
    if (id) follow(this.home, id, { state: stateOf(id, state), attributes: fieldsOf(attributes) });
    this.updating = undefined;
  }

  /** What a node that subscribed with `request` is told of an event, if anything. */
  notice(request: Message, { event_type, data, context }: HomeEvent): Message | undefined {
    switch (`${String(request.type)} ${event_type}`) {
      case 'nodered/discovery state_changed': {
        const id = this.entityIds.get(request.node_id);
        const [entity, old] = [data.new_state as Entity, data.old_state as Entity | null];
        if (data.entity_id !== id || id === this.updating || entity.state === old?.state) return undefined;
        if (request.component === 'button') return { type: 'automation_triggered', data: { entity } };
        if (request.component === 'switch') return { type: 'state_changed', state: entity.state === 'on' };
        return { type: 'value_change', value: valueOf(entity) };
      }
      case 'nodered/discovery call_service': {
        const { entity_id, output_path = '0', message = {} } = fieldsOf(data.service_data);
        const isAimed = listOf(entity_id).includes(this.entityIds.get(request.node_id) ?? '');
        if (data.domain !== 'nodered' || data.service !== 'trigger' || !isAimed) return undefined;
        return { type: 'automation_triggered', data: { output_path: String(output_path), message } };
      }
      case 'nodered/webhook webhook':
        return data.webhook_id === request.webhook_id
          ? { data: { headers: {}, params: {}, ...data } }
          : undefined;
      case 'nodered/sentence sentence':
        return [request.sentences].flat().includes(data.sentence)
          ? { data: { result: {}, responseId: context.id, ...data } }
          : undefined;
      case 'nodered/device/trigger device_trigger': {
        const trigger = fieldsOf(request.device_trigger);
        const fits = ['device_id', 'type', 'subtype'].every((key) => trigger[key] === data[key]);
        return fits ? { data: { description: 'device trigger', ...data } } : undefined;
      }
      default:
        return undefined;
    }
  }
}
