import type { Message } from '../../../runtime/internals';
import { actAsKind, familyMock, onInput, send, sendEvent, trace, type Mocked } from '../behaviour';
import { fieldsOf } from '../kind';
import { dashboard, passesThrough } from './kinds';

/** A widget that shows what it receives, and that a scenario's event operates. */
class Widget {
  private readonly isFirstDashboard: boolean;
  private readonly name: string;
  private value: unknown;
  private options: unknown[];
  private lastReceived: Message = {};

  constructor(private readonly mocked: Mocked) {
    const { type, options } = mocked.config;
    this.isFirstDashboard = type.startsWith('ui_');
    this.name = type.slice('ui_'.length);
    this.options = Array.isArray(options) ? options.map((option) => fieldsOf(option).value) : [];
  }

  async receive(msg: Message): Promise<void> {
    await trace(this.mocked, msg);
    this.lastReceived = { ...msg };
    if (this.isFirstDashboard && msg.ui_control && !('payload' in msg)) return;
    const passed = this.accept(msg);
    if (passed && passesThrough(this.mocked.config)) send(this.mocked, [this.withTopic(passed)]);
  }

  /** What the scenario gives is what is sent. The widget's settings supply the rest. */
  operate(data: Message): void {
    const { config } = this.mocked;
    let { payload } = data;
    if (this.name === 'button' && !('payload' in data)) payload = this.buttonPayload();
    if (this.name === 'switch') {
      const isOn = 'payload' in data ? this.switchState(payload, true) : !this.value;
      if (isOn !== undefined) payload = this.switchPayload(isOn);
      if (String(config.decouple) !== 'true') this.value = isOn;
    } else {
      this.value = payload;
    }
    // Dashboard 2 builds on the last message that the widget got, and so does a dialog.
    const keeps = this.isFirstDashboard ? this.name === 'toast' : this.name !== 'button';
    const base = keeps ? { ...this.mocked.util.cloneMessage(this.lastReceived), _msgid: undefined } : {};
    const topic = 'topic' in data ? { topic: data.topic } : {};
    sendEvent(this.mocked, [{ ...this.withTopic({ ...base, ...data, payload }), ...topic }]);
  }

  /** Takes in a message, and gives what passing it through would send. */
  private accept(msg: Message): Message | undefined {
    if (this.name === 'button') return { ...msg, payload: this.buttonPayload() };
    if (this.name === 'switch') return this.acceptSwitch(msg);
    if (!this.isFirstDashboard || this.name === 'template') return msg;
    if (this.name === 'dropdown') return this.acceptChoice(msg);
    const isNumeric = this.name === 'slider' || this.name === 'numeric';
    const value = isNumeric ? this.toStep(msg.payload) : msg.payload;
    // eslint-disable-next-line eqeqeq -- Dashboard 1 passes on changes only, and compares loosely.
    const isNew = value !== undefined && value != this.value;
    if (value !== undefined) this.value = value;
    return isNew ? { ...msg, payload: value } : undefined;
  }

  private acceptSwitch(msg: Message): Message | undefined {
    const isOn = this.switchState(msg.payload, !this.isFirstDashboard);
    if (!this.isFirstDashboard && isOn === undefined) return msg.payload === undefined ? msg : undefined;
    const { passthru, decouple } = this.mocked.config;
    if (!this.isFirstDashboard || passthru || decouple === 'true') this.value = isOn ?? this.value;
    return this.value === undefined
      ? undefined
      : { ...msg, payload: this.switchPayload(Boolean(this.value)) };
  }

  private acceptChoice(msg: Message): Message | undefined {
    if (msg.options) {
      this.options = [msg.options]
        .flat()
        .flatMap((option) => (typeof option === 'object' ? Object.values(option ?? {}) : option));
    }
    if (!('payload' in msg)) return undefined;
    const isOption = (value: unknown): boolean =>
      this.options.some((option) => JSON.stringify(option) === JSON.stringify(value));
    if (!this.mocked.config.multiple) return isOption(msg.payload) ? msg : undefined;
    const chosen = typeof msg.payload === 'string' ? msg.payload.split(',') : [msg.payload].flat();
    return { ...msg, payload: chosen.filter(isOption) };
  }

  private toStep(payload: unknown): number | undefined {
    if (payload === undefined || payload === null) return undefined;
    const step = Math.abs(Number(this.mocked.config.step)) || 1;
    const value = Math.round(Math.round(parseFloat(String(payload)) / step) * step * 10_000) / 10_000;
    return Number.isNaN(value) ? Number(this.mocked.config.min) : value;
  }

  private buttonPayload(): unknown {
    const { payload, payloadType, id } = this.mocked.config;
    return this.evaluate(payload || (this.isFirstDashboard ? id : ''), payloadType);
  }

  private switchPayload(isOn: boolean): unknown {
    const { config } = this.mocked;
    const key = isOn ? 'onvalue' : 'offvalue';
    return this.evaluate(
      config[key] ?? String(isOn),
      config[`${key}Type`] ?? (key in config ? 'str' : 'bool'),
    );
  }

  private switchState(payload: unknown, takesBooleans: boolean): boolean | undefined {
    const state = [true, false].find(
      (isOn) => JSON.stringify(this.switchPayload(isOn)) === JSON.stringify(payload),
    );
    return state ?? (takesBooleans && typeof payload === 'boolean' ? payload : undefined);
  }

  private withTopic(msg: Message): Message {
    const { topic, topicType } = this.mocked.config;
    if (topic === undefined && !topicType) return msg;
    const own = topic ? this.evaluate(topic, topicType, msg) : '';
    if (!this.isFirstDashboard) return { ...msg, topic: own || '' };
    if (this.name === 'button' && own === '') return { ...msg, topic: undefined };
    return { ...msg, topic: own || this.lastReceived.topic };
  }

  private evaluate(value: unknown, type: unknown, msg: Message = {}): unknown {
    const { util, node } = this.mocked;
    return util.evaluateNodeProperty(value as string, String(type || 'str'), node, msg);
  }
}

export const dashboardMock = familyMock(dashboard, (mocked) => {
  if (mocked.kind.direction !== 'widget') return actAsKind(mocked);
  const widget = new Widget(mocked);
  onInput(mocked, (msg) => widget.receive(msg));
  mocked.onEvent = (data) => widget.operate(data);
});
