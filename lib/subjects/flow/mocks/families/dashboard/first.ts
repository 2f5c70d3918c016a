import tinycolor from 'tinycolor2';
import type { Message } from '../../../runtime/internals';
import type { Mocked } from '../behaviour';
import { fieldsOf } from '../../fields';
import { feedsOthers } from '../kind';
import { Plot } from './charts';
import { Options } from './options';
import { Widget } from './widget';

/** These pass a message on only if it changes their value. */
const CHANGES_ONLY = new Set(['slider', 'numeric', 'text_input', 'colour_picker']);
const NEVER_PASS = new Set(['form', 'toast', 'ui_control', 'audio']);
const SHOW_VALUE = new Set(['slider', 'numeric', 'dropdown']);

/** A widget of node-red-dashboard. It keeps one value, and makes each message that it sends from that. */
export class FirstWidget extends Widget {
  private value: unknown;
  private last: Message = {};
  private step = Math.abs(Number(this.config.step)) || 1;
  private readonly options = new Options(this.config);
  private readonly plot = new Plot(this.config);
  /** The two halves of a status such as "on | OFF". */
  private readonly shown: { received: unknown; sent: unknown };

  constructor(mocked: Mocked) {
    super(mocked);
    this.shown = { received: this.name === 'switch' ? 'off' : ' ', sent: ' ' };
  }

  receive(msg: Message): void {
    if (this.name === 'toast') this.last = this.copy(msg);
    else this.last = { topic: this.name === 'button' ? this.ownTopic(msg) : msg.topic };
    delete msg.req;
    delete msg.res;
    const changes = fieldsOf(msg.ui_control);
    this.step = Number(changes.step) || this.step;
    if (Array.isArray(changes.options)) this.options.set(changes.options);
    if ('payload' in msg || !msg.ui_control) this.take(msg);
    if (this.config.passthru) {
      if (this.name === 'slider' && !feedsOthers(this.config)) this.showText(msg.payload);
    } else if (this.name === 'switch') this.showSwitch(this.shown.received === 'on');
    else if (SHOW_VALUE.has(this.name)) this.showText(`${String(msg.payload)} | ${String(this.shown.sent)}`);
  }

  protected act(data: Message): Message {
    const { name, config } = this;
    if (name === 'toast') return { ...this.last, ...data, topic: config.topic || this.last.topic };
    if (/template|ui_control|audio|chart/.test(name)) {
      if (config.storeOutMessages !== false) this.value = data.payload;
      return data;
    }
    let { payload } = data;
    if (name === 'switch') {
      const isOn = this.switchedTo(data, this.value === true);
      if (isOn !== undefined) payload = this.payloadFor(isOn);
      if (String(config.decouple) !== 'true') this.value = isOn;
    } else if (name === 'button') {
      if (!('payload' in data)) payload = this.payloadFor(undefined);
    } else {
      if (name === 'slider' && typeof payload === 'string') payload = Number(payload);
      payload = this.value = this.payloadFor(payload) ?? payload;
    }
    return this.finish({ ...data, payload });
  }

  private take(msg: Message): void {
    // Nothing can see the points of a chart with no wires, and there may be many.
    if (this.name === 'chart' && !feedsOthers(this.config)) return;
    const given = this.valueIn(msg);
    // eslint-disable-next-line eqeqeq -- Dashboard 1 compares loosely.
    if (given !== undefined && given == this.value && CHANGES_ONLY.has(this.name)) return;
    if (given !== undefined) this.value = given;
    if (this.value === undefined && this.name === 'date_picker')
      throw new TypeError('a date picker that has no date yet needs a payload');
    if (this.value === undefined || !this.passes()) return;
    const payload = this.payloadFor(this.value);
    if (this.name === 'dropdown' && (payload === undefined || !('payload' in msg))) return this.status({});
    const passed = { ...msg, payload };
    this.send(/template|chart/.test(this.name) ? passed : this.finish(passed));
  }

  private passes(): boolean {
    const { passthru = this.name !== 'button', fwdInMessages = true } = this.config;
    if (NEVER_PASS.has(this.name) || !feedsOthers(this.config)) return false;
    return Boolean(this.name === 'template' ? fwdInMessages : passthru);
  }

  /** Undefined leaves the value as it is, and sends that again. */
  private valueIn(msg: Message): unknown {
    const { payload } = msg;
    const isEmpty = payload === undefined || payload === null;
    switch (this.name) {
      case 'switch':
        return this.switchValueIn(payload);
      case 'slider':
      case 'numeric':
        return isEmpty ? undefined : this.toStep(payload);
      case 'colour_picker':
        return isEmpty ? undefined : tinycolor(payload as string).toString(this.config.format as 'hex');
      case 'dropdown':
        return this.choiceIn(msg);
      case 'chart':
        return this.plot.add(msg, this.mocked.node);
      default:
        return payload;
    }
  }

  /** Null stands for no choice. */
  private choiceIn(msg: Message): unknown {
    const hasNewOptions = Boolean(msg.options) && this.options.replace(msg);
    if (msg.options && !hasNewOptions) this.mocked.node.error('ERR: Invalid Options', msg);
    if (this.config.multiple && typeof msg.payload === 'string') msg.payload = msg.payload.split(',');
    return msg.payload ?? (hasNewOptions || 'payload' in msg ? null : undefined);
  }

  private switchValueIn(payload: unknown): boolean | undefined {
    const { passthru = true, decouple } = this.config;
    // Such a switch shows what the person set, whatever it receives.
    if (!passthru && String(decouple) !== 'true') return this.value === true;
    const isOn = this.switchState(payload);
    if (isOn !== undefined) this.shown.received = isOn ? 'on' : 'off';
    return isOn;
  }

  private toStep(payload: unknown): unknown {
    const value =
      Math.round(Math.round(parseFloat(String(payload)) / this.step) * this.step * 10_000) / 10_000;
    return Number.isNaN(value) ? this.config.min : value;
  }

  private payloadFor(value: unknown): unknown {
    const { name, config } = this;
    if (name === 'button') return this.evaluate(config.payload || config.id, config.payloadType);
    if (name === 'date_picker') return new Date(value as string).valueOf();
    if (name === 'dropdown') return this.options.chosenBy(value);
    if (name === 'chart') return structuredClone(value);
    if (name !== 'switch') return value;
    this.shown.sent = value ? 'on' : 'off';
    this.showSwitch(
      !config.passthru && String(config.decouple) === 'true' ? this.shown.received === 'on' : !!value,
    );
    return this.switchPayload(Boolean(value));
  }

  /** Gives a message that is about to leave its final payload and its topic. */
  private finish(msg: Message): Message {
    const { name, config } = this;
    const { payload } = msg;
    if (name === 'numeric') msg.payload = parseFloat(String(payload));
    if (name === 'text_input' && /time/.test(String(config.mode)) && typeof payload === 'string')
      msg.payload = Date.parse(payload);
    if (name === 'colour_picker' && config.outformat === 'object') {
      const colour = tinycolor(payload as string);
      const forms: Message = { rgb: colour.toRgb(), hsl: colour.toHsl(), hsv: colour.toHsv() };
      msg.payload = forms[String(config.format)] ?? payload;
    }
    if (SHOW_VALUE.has(name)) {
      const text = (this.shown.sent = name === 'dropdown' ? summary(payload) : msg.payload);
      this.showText(config.passthru ? text : `${String(text)} | ${String(text)}`);
    }
    const own = this.ownTopic(msg);
    const topic = name === 'button' ? (own === undefined ? this.last.topic : own) : own || this.last.topic;
    if (topic !== undefined) msg.topic = topic;
    if (name === 'button' && topic === '' && (config.topicType || 'str') === 'str') delete msg.topic;
    return msg;
  }

  private showText(text: unknown): void {
    this.status({ shape: 'dot', fill: 'grey', text });
  }

  private showSwitch(isOn: boolean): void {
    const [received, sent] = [String(this.shown.received), String(this.shown.sent)];
    const both =
      String(this.config.decouple) === 'true'
        ? `${received.toUpperCase()} | ${sent}`
        : `${received} | ${sent.toUpperCase()}`;
    this.status({
      fill: isOn ? 'green' : 'red',
      shape: isOn ? 'dot' : 'ring',
      text: this.config.passthru ? sent : both,
    });
  }
}

function summary(choice: unknown): string {
  if (Array.isArray(choice)) return `${choice.length} items`;
  const text = typeof choice === 'object' ? JSON.stringify(choice) : String(choice);
  return text.length > 32 ? `${text.slice(0, 31)}...` : text;
}
