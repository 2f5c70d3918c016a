import type { Message } from '../../../runtime/internals';
import { send, sendEvent, type Mocked } from '../behaviour';

export const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

/** A widget of either Dashboard. It shows what it receives, and a scenario's event operates it. */
export abstract class Widget {
  /** Its type without `ui_` or `ui-`. */
  protected readonly name: string;
  protected readonly config: Mocked['config'];

  constructor(protected readonly mocked: Mocked) {
    this.config = mocked.config;
    this.name = mocked.config.type.slice('ui_'.length);
  }

  abstract receive(msg: Message): void | Promise<void>;

  /** The message for what a person does. */
  protected abstract act(data: Message): Message;

  /** A topic that the scenario gives is sent as it is. */
  operate(data: Message): void {
    const topic = 'topic' in data ? { topic: data.topic } : {};
    sendEvent(this.mocked, [{ ...this.copy(this.act(data)), ...topic, _msgid: undefined }]);
  }

  protected send(msg: Message): void {
    send(this.mocked, [msg]);
  }

  protected copy(msg: Message): Message {
    return this.mocked.util.cloneMessage(msg) as Message;
  }

  protected status(status: object): void {
    this.mocked.node.status(status);
  }

  protected evaluate(value: unknown, type: unknown, msg: Message = {}): unknown {
    const { util, node } = this.mocked;
    return util.evaluateNodeProperty(value as string, String(type || 'str'), node, msg);
  }

  /** Undefined if the setting cannot be read, which the real widgets let pass. */
  protected ownTopic(msg: Message): unknown {
    try {
      return this.config.topic === undefined
        ? undefined
        : this.evaluate(this.config.topic, this.config.topicType, msg);
    } catch {
      return undefined;
    }
  }

  protected switchPayload(isOn: boolean): unknown {
    const { config } = this;
    const key = isOn ? 'onvalue' : 'offvalue';
    return this.evaluate(
      config[key] ?? String(isOn),
      config[`${key}Type`] ?? (key in config ? 'str' : 'bool'),
    );
  }

  /** Whether a payload is the switch's own on or off value. */
  protected switchState(payload: unknown): boolean | undefined {
    return [true, false].find((isOn) => isSame(this.switchPayload(isOn), payload));
  }

  /** Where an event puts a switch. With no payload, it toggles. */
  protected switchedTo(data: Message, isOn: boolean): boolean | undefined {
    if (!('payload' in data)) return !isOn;
    return this.switchState(data.payload) ?? (typeof data.payload === 'boolean' ? data.payload : undefined);
  }
}
