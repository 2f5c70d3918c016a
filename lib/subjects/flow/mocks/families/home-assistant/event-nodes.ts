// The nodes that start messages when something happens in Home Assistant.
import type { Message } from '../../../runtime/internals';
import { onInput, send } from '../behaviour';
import { fieldsOf, type Outputs } from '../kind';
import { render, valueAt } from './expressions';
import type { StateChange } from './home';
import type { HomeNode } from './home-node';
import { flag, inMilliseconds, stateCondition, text } from './settings';

export const branch = (holds: boolean, msg: Message): Outputs => (holds ? [msg, null] : [null, msg]);

export function stateChanged(node: HomeNode): void {
  const { config } = node.mocked;
  const condition = stateCondition(config);
  /** The entities whose "for" time has begun. */
  const waiting = new Set<string>();
  const isIgnored = ({ old_state, new_state }: StateChange): boolean =>
    (!old_state && flag(config, 'ignorePrevStateNull')) ||
    Object.entries({ Prev: old_state, Current: new_state }).some(([when, entity]) => {
      const state = entity?.original_state ?? entity?.state;
      return ['Unknown', 'Unavailable'].some(
        (name) => state === name.toLowerCase() && config[`ignore${when}State${name}`],
      );
    });

  node.onChange(
    async (change, isInitial) => {
      const { entity_id: id, old_state: prevEntity, new_state: entity } = change;
      const isSame = prevEntity?.state === entity.state;
      if (isIgnored(change)) return;
      if (isSame && !isInitial && flag(config, 'outputOnlyOnStateChange', 'output_only_on_state_change'))
        return;
      const holds = !condition || (await node.holds(condition, entity.state, { entity, prevEntity }));
      const output = async (): Promise<void> => {
        node.after(id);
        send(
          node.mocked,
          branch(holds, await node.fill({}, { entity, prevEntity, eventData: change, triggerId: id })),
        );
      };
      const amount = await node.value(text(config, 'for') || '0', text(config, 'forType') || 'num');
      const wait = inMilliseconds(amount, config.forUnits ?? 'minutes');
      if (wait === 0) return output();
      if (isSame || isInitial || (condition && holds && waiting.has(id))) return;
      if (!holds) {
        waiting.delete(id);
        return output();
      }
      waiting.add(id);
      node.after(id, wait, output);
    },
    flag(config, 'outputInitially', 'outputinitially'),
  );
}

export function pollState(node: HomeNode): void {
  const { config } = node.mocked;
  const id = text(config, 'entityId', 'entity_id');
  const condition = stateCondition(config);
  const poll = async (): Promise<void> => {
    const found = node.entity(id);
    if (!found) return;
    const entity = node.typed(found);
    const holds = !condition || (await node.holds(condition, entity.state, { entity }));
    send(node.mocked, branch(holds, await node.fill({}, { entity, triggerId: id })));
  };
  const schedule = async (): Promise<void> => {
    const written = text(config, 'updateInterval', 'updateinterval') || '0';
    const amount = await node.value(written, text(config, 'updateIntervalType') || 'num');
    const interval = inMilliseconds(amount, config.updateIntervalUnits);
    if (interval > 0) node.after('poll', interval, () => Promise.all([schedule(), poll()]));
  };
  if (flag(config, 'outputOnChanged', 'outputonchanged')) node.onChange(poll);
  if (flag(config, 'outputInitially', 'outputinitially')) node.soon(poll);
  node.soon(schedule);
}

export function triggerState(node: HomeNode): void {
  const { config } = node.mocked;
  const rules = (...names: string[]): Record<string, string>[] =>
    names.flatMap((name) => config[name] ?? []) as Record<string, string>[];
  let isEnabled = true;

  const trigger = async (change: StateChange): Promise<void> => {
    if (!isEnabled) return;
    const { entity_id, new_state: entity, old_state: prevEntity } = change;
    const event = { event_type: 'state_changed', entity_id, event: change };
    const usual = (): Message => ({ topic: entity_id, payload: entity.state, data: structuredClone(event) });
    const holds = (rule: Record<string, string>, actual: unknown): Promise<boolean> => {
      const { comparatorType: operator = 'is', comparatorValue: value = '' } = rule;
      const type = rule.comparatorValueDatatype ?? rule.comparatorValueDataType ?? 'str';
      return node.holds({ operator, value, type }, actual, { entity, prevEntity });
    };

    const failedComparators: Message[] = [];
    for (const constraint of rules('constraints')) {
      let target: unknown = change;
      if (constraint.targetType !== 'this_entity') {
        const other = node.entity(constraint.targetValue ?? '');
        if (!other) return;
        target = constraint.propertyType === 'current_state' ? { new_state: other } : other;
      }
      const actualValue = valueAt(target, constraint.propertyValue ?? '');
      if (!(await holds(constraint, actualValue))) failedComparators.push({ constraint, actualValue });
    }
    if (failedComparators.length > 0) return send(node.mocked, [null, { ...usual(), failedComparators }]);

    const outputs: Outputs = [usual(), null];
    for (const rule of rules('customOutputs', 'customoutputs')) {
      const { comparatorPropertyType, comparatorPropertyValue = '', messageType, messageValue = '' } = rule;
      if (
        comparatorPropertyType !== 'always' &&
        !(await holds(rule, valueAt(change, comparatorPropertyValue)))
      ) {
        outputs.push(null);
      } else if (messageType === 'custom' || messageType === 'payload') {
        const written = render(messageValue, change, node.scope);
        const value = await node.value(written, rule.messageValueType ?? 'json', { eventData: event });
        outputs.push(messageType === 'custom' ? fieldsOf(value) : { payload: value });
      } else {
        outputs.push(usual());
      }
    }
    send(node.mocked, outputs);
  };

  node.onChange(trigger, flag(config, 'outputInitially', 'outputinitially'));
  onInput(node.mocked, ({ payload }) => {
    if (payload === 'enable' || payload === 'disable') isEnabled = payload === 'enable';
    return fieldsOf(payload).new_state && trigger(payload as StateChange);
  });
}

export function allEvents(node: HomeNode): void {
  const { config } = node.mocked;
  const type = text(config, 'eventType', 'event_type');
  const part: unknown = JSON.parse(text(config, 'eventData') || '{}');
  node.onEvent(
    ({ event_type, event }) => (!type || event_type === type) && contains(event, part),
    async (eventData) => send(node.mocked, [await node.fill({}, { eventData })]),
  );
}

function contains(value: unknown, part: unknown): boolean {
  if (typeof part !== 'object' || part === null) return value === part;
  return Object.entries(part).every(([key, child]) => contains(fieldsOf(value)[key], child));
}
