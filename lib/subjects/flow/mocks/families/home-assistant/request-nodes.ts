// The nodes that go to Home Assistant for each message that they receive.
import type { Message } from '../../../runtime/internals';
import { answerTo, exchange, isScripted, obey, onInput, send, trace } from '../behaviour';
import { fieldsOf } from '../kind';
import { render, valueAt } from './expressions';
import type { Entity, StateChange } from './home';
import type { HomeNode } from './home-node';
import {
  entityFilter,
  flag,
  inMilliseconds,
  selects,
  stateCondition,
  text,
  type EntityFilter,
} from './settings';
import { branch } from './event-nodes';

export function callService(node: HomeNode): void {
  onInput(node.mocked, async (msg) => {
    const data = (await trace(node.mocked, msg)) ?? {};
    const answer = await answerTo(node.mocked, msg, data);
    if (answer?.kind !== 'reply') return answer && obey(node.mocked, msg, answer);
    const { results, ...reply } = answer.outputs[0] ?? {};
    send(node.mocked, [{ ...(await node.fill(msg, { data, results })), ...reply }]);
  });
}

/** A scripted reply, as a recording has them, takes the place of the states. */
function onLookup(node: HomeNode, handle: (msg: Message) => Promise<void>): void {
  onInput(node.mocked, (msg) => (isScripted(node.mocked) ? exchange(node.mocked, msg) : handle(msg)));
}

export function currentState(node: HomeNode): void {
  const { config } = node.mocked;
  const condition = stateCondition(config);
  onLookup(node, async (message) => {
    const overrides = config.blockInputOverrides ? {} : fieldsOf(message.payload);
    const id = render(
      String(overrides.entity_id ?? overrides.entityId ?? config.entity_id),
      message,
      node.scope,
    );
    const found = node.entity(id);
    if (!found) return;
    const entity = node.typed(found);
    let holds = !condition || (await node.holds(condition, entity.state, { message, entity }));
    if (holds && /^(is|is_not|includes|does_not_include)$/.test(condition?.operator ?? '')) {
      const amount = await node.value(text(config, 'for') || '0', text(config, 'forType') || 'num', {
        message,
      });
      const least = inMilliseconds(amount, config.forUnits);
      holds = least === 0 || Number(entity.timeSinceChangedMs) > least;
    }
    send(node.mocked, branch(holds, await node.fill(message, { entity, triggerId: id })));
  });
}

export function waitUntil(node: HomeNode): void {
  const { config } = node.mocked;
  /** A new message takes the place of the one that is waiting. */
  let waiting: { filter: EntityFilter; check(entity: Entity): Promise<void> } | undefined;
  const stop = (): void => {
    waiting = undefined;
    node.after('timeout');
  };

  node.onEvent(
    ({ event_type, entity_id = '' }) =>
      event_type === 'state_changed' && !!waiting && selects(waiting.filter, entity_id),
    ({ event }) => waiting?.check((event as StateChange).new_state),
  );
  onLookup(node, async (message) => {
    stop();
    if ('reset' in message) return;
    const overrides = config.blockInputOverrides === false ? fieldsOf(message.payload) : {};
    const settings = { ...config, ...overrides } as typeof config;
    const overridden = overrides.entityId ?? overrides.entity_id;
    const filter = entityFilter(
      overridden ? { ...settings, entities: { entity: String(overridden) } } : settings,
    );
    filter.entity = filter.entity.map((id) => render(id, message, node.scope));
    const [only] = Object.values(filter).flat().length === 1 ? filter.entity : [];
    const condition = {
      operator: text(settings, 'comparator'),
      value: text(settings, 'value'),
      type: text(settings, 'valueType'),
    };
    const finish = async (holds: boolean, entity?: Entity): Promise<void> => {
      stop();
      send(node.mocked, branch(holds, await node.fill(message, { entity })));
    };
    const check = async (entity: Entity): Promise<void> => {
      const actual = valueAt(entity, text(settings, 'property'));
      if (await node.holds(condition, actual, { message, entity })) await finish(true, entity);
    };
    waiting = { filter, check };

    const amount = await node.value(text(settings, 'timeout') || '0', text(config, 'timeoutType') || 'num', {
      message,
    });
    const timeout = inMilliseconds(amount, settings.timeoutUnits);
    if (timeout > 0)
      node.after('timeout', timeout, () => finish(false, structuredClone(node.home.states[only ?? ''])));
    const current = only && flag(settings, 'checkCurrentState') ? node.entity(only) : undefined;
    if (current) await check(current);
  });
}
