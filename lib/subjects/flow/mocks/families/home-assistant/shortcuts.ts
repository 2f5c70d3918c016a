// Work that the package does for each message and that changes no result. It was two thirds of a run's time.
import type { Message } from '../../../runtime/internals';
import type { Bundle } from './bundle';

/** A deep copy of JSON data, several times as fast as a general one, which `other` is. */
export function copy<Value>(value: Value, other: (value: unknown) => unknown = structuredClone): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => copy(item, other)) as Value;
  if (Object.getPrototypeOf(value) !== Object.prototype) return other(value) as Value;
  const result = { ...value };
  for (const key in result) if (typeof result[key] === 'object') result[key] = copy(result[key], other);
  return result;
}

export function takeShortcuts({ lodash, InputService, Status }: Bundle, isStatusHeard: () => boolean): void {
  const { cloneDeep } = lodash;
  lodash.cloneDeep = (value) => copy(value, cloneDeep);

  // Settings that a message does not override need checking only once.
  const { validate } = InputService.prototype;
  const checked = new WeakSet<object>();
  InputService.prototype.validate = function (inputs) {
    const isUsual = Object.values(inputs).every(
      ({ source }) => source !== 'message' && source !== 'transformed',
    );
    if (isUsual && checked.has(this)) return;
    validate.call(this, inputs);
    if (isUsual) checked.add(this);
  };

  for (const name of ['translateText', 'updateStatus'] as const) {
    const original = Status.prototype[name];
    Status.prototype[name] = function (status) {
      return isStatusHeard() ? original.call(this, status) : '';
    };
  }
}

/** Whether any node of a server listens to an event. */
export function isHeard({ connections }: Bundle, serverId: string, type: string, data: Message): boolean {
  const bus = connections.get(serverId)?.eventBus;
  const names = ['all', type, `${type}:${String(data.entity_id)}`];
  return names.some((name) => bus?.listenerCount(`ha_events:${name}`));
}
