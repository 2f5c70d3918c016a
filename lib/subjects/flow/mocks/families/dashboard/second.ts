import { messageOf } from '../../../../../base/input/input-error';
import type { Message } from '../../../runtime/internals';
import type { Mocked } from '../behaviour';
import { fieldsOf } from '../../fields';
import { feedsOthers } from '../kind';
import { datapoint } from './charts';
import { obeyControl } from './control';
import { isSame, Widget } from './widget';

/** These send a new value in the message that the server keeps for them. */
const HOLD_VALUE = /^(switch|slider|dropdown|(button|radio)-group|(text|number)-input)$/;
/** These send the message that the page keeps for them. */
const SEND_LAST = /^(button|notification|audio|gauge)$/;
/** These send what the page gives, with no topic of their own. */
const SEND_AS_GIVEN = /^(template|markdown|file-input|control|chart)$/;
/** A message with no more than these is not kept. */
const LOOKS = new Set(['_msgid', 'ui_update', 'class', 'visible', 'enabled']);

/** A widget of @flowfuse/node-red-dashboard, with one page open. */
export class SecondWidget extends Widget {
  /** Each message that it keeps is merged into the earlier ones. */
  private kept: Message = {};
  private displayTime = Number(this.config.displayTime);
  /** Set while a notification shows. */
  private showing?: { timer?: NodeJS.Timeout };

  constructor(mocked: Mocked) {
    super(mocked);
    mocked.node.on('close', () => this.hide());
  }

  async receive(msg: Message): Promise<void> {
    const { name, config } = this;
    delete msg.req;
    delete msg.res;
    switch (name) {
      case 'control':
        return obeyControl(this.mocked, msg);
      case 'table':
        return;
      case 'chart':
        if (feedsOthers(config))
          this.send({ ...msg, _datapoint: datapoint(config, msg, this.evaluate.bind(this)) });
        return;
      case 'button':
        return this.receiveAsButton(msg);
      case 'switch':
        return this.receiveAsSwitch(this.withTopic(msg));
      case 'number-input':
      case 'text-input':
      case 'audio':
        this.keep(name === 'number-input' ? this.withTopic(msg) : msg);
        if (config.passthru) this.send(msg);
        return;
    }
    if (name === 'gauge') await this.readValue(msg);
    this.showValue(msg.payload);
    if (name === 'gauge' || name === 'radio-group' || config.topic || config.topicType) this.withTopic(msg);
    const hasContent = Object.keys(msg).some((key) => !LOOKS.has(key) && msg[key] !== undefined);
    if (name === 'notification' ? msg.payload : hasContent) this.keep(msg);
    if (name === 'notification') this.notify(msg);
    if (name !== 'form' && (config.passthru ?? true)) this.send(msg);
  }

  protected act(data: Message): Message {
    const { name, config } = this;
    if (SEND_AS_GIVEN.test(name)) return data;
    if (name === 'form') {
      // With no message to read the topic from, Node-RED gives the name of the property.
      const hasNone = config.topicType === 'msg' && Object.keys(this.kept).length === 0;
      return { ...data, topic: hasNone ? config.topic : this.withTopic({ ...this.kept }).topic };
    }
    this.hide();
    const msg = HOLD_VALUE.test(name) || SEND_LAST.test(name) ? { ...this.kept, ...data } : { ...data };
    if (name === 'button') {
      msg._event = data._event ?? { type: 'click' };
      if (!('payload' in data)) msg.payload = this.buttonPayload(fieldsOf(msg._event).type);
    } else if (name === 'switch') {
      const isOn = this.switchedTo(data, this.switchState(this.kept.payload) === true);
      if (isOn !== undefined) msg.payload = this.switchPayload(isOn);
      if (!config.passthru && config.decouple) return this.withTopic(msg);
      this.showSwitch(isOn === true);
    } else {
      const isNumber = name === 'slider' && typeof data.payload === 'string';
      msg.payload = isNumber ? Number(data.payload) : data.payload;
      this.showValue(msg.payload);
    }
    if (name !== 'gauge') this.withTopic(msg);
    if (HOLD_VALUE.test(name)) this.keep(msg);
    return msg;
  }

  private receiveAsButton(msg: Message): void {
    const { emulateClick, enableClick = true, topic, topicType } = this.config;
    msg._event ||= { type: 'inject' };
    msg.payload = this.buttonPayload(fieldsOf(msg._event).type);
    const clicks = emulateClick && enableClick;
    if (clicks && (topic || topicType)) this.withTopic(msg);
    this.kept = { ...this.kept, ...this.copy(msg) };
    if (clicks) this.send(msg);
  }

  private receiveAsSwitch(msg: Message): void {
    if (msg.payload !== undefined) {
      const { payload } = msg;
      const isOn = payload === true || (this.switchState(payload) ?? (payload === false ? false : undefined));
      if (isOn === undefined) return this.mocked.node.warn('Invalid payload value');
      msg.payload = this.switchPayload(isOn);
      this.showSwitch(isOn || msg.payload === true);
    }
    this.keep(msg);
    if (this.config.passthru) this.send(msg);
  }

  private buttonPayload(event: unknown): unknown {
    const key = event === 'pointerup' || event === 'pointerdown' ? `${event}Payload` : 'payload';
    return this.evaluate(this.config[key] ?? '', this.config[`${key}Type`]);
  }

  private async readValue(msg: Message): Promise<void> {
    const { value, valueType } = this.config;
    const { util, node } = this.mocked;
    if (!value || !valueType) return;
    try {
      msg.payload = await new Promise((resolve, reject) =>
        util.evaluateNodeProperty(String(value), String(valueType), node, msg, (error, result: unknown) =>
          error ? reject(error) : resolve(result),
        ),
      );
    } catch (error) {
      node.warn(`Error evaluating value property: ${messageOf(error)}`);
    }
  }

  /** A notification's time runs from the message that opened it. */
  private notify(msg: Message): void {
    this.displayTime = Number(fieldsOf(msg.ui_update).displayTime ?? this.displayTime);
    const close = (payload: string): void =>
      this.send({ ...this.copy(this.act({ payload })), _msgid: undefined });
    if (msg.show === true || msg.payload !== undefined) {
      const closes = this.displayTime > 0 && feedsOthers(this.config);
      this.showing ??= {
        timer: closes ? setTimeout(() => close('timeout'), this.displayTime * 1000) : undefined,
      };
    } else if (msg.show === false && this.showing) setImmediate(() => close('input_msg'));
  }

  private hide(): void {
    clearTimeout(this.showing?.timer);
    this.showing = undefined;
  }

  private keep(msg: Message): void {
    const copy = this.copy(msg);
    delete copy.ui_update;
    this.kept = { ...this.kept, ...copy };
  }

  /** A widget with no topic setting takes the message's topic away. */
  private withTopic(msg: Message): Message {
    const { topic, topicType } = this.config;
    msg.topic = topic || topicType ? this.ownTopic(msg) || '' : undefined;
    return msg;
  }

  private showSwitch(isOn: boolean): void {
    this.status({ fill: isOn ? 'green' : 'red', shape: 'ring', text: isOn ? 'on' : 'off' });
  }

  private showValue(payload: unknown): void {
    const { passthru, options } = this.config;
    if (payload === undefined) return;
    if (this.name === 'slider' && !(passthru && feedsOthers(this.config)))
      this.status({ shape: 'dot', fill: 'grey', text: passthru ? payload : `${String(payload)} |  ` });
    if (this.name !== 'button-group' || !Array.isArray(options)) return;
    const option = options
      .map(fieldsOf)
      .find(({ value, valueType }) => isSame(this.evaluate(value, valueType), payload));
    if (option) this.status({ fill: 'blue', shape: 'dot', text: option.label || payload });
  }
}
