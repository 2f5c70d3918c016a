import type { NodeAPI } from 'node-red';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import { defineNode, type Message } from './shared/define-node';
import { shortText } from './shared/status';

const DEFAULTS = { property: 'payload', propertyType: 'msg' };

export function defineActuator(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: 'shakedown-actuator',
    defaults: DEFAULTS,
    build({ node, settings, show, onInput }) {
      const whole = settings.propertyType === 'full';
      const property = whole ? 'payload' : settings.property;
      RED.util.normalisePropertyExpression(property);
      let count = 0;
      onInput((msg) => {
        if (host) return host.output(node, commandIn(RED.util, settings, msg));
        const value: unknown = RED.util.getMessageProperty(msg, property);
        // The count shows a command that repeats the one before.
        const text = shortText(`#${++count} ${shortText(value)}`);
        show(() => ({ fill: 'blue', shape: 'dot', text }));
      });
    },
  });
}

/** What a real device would act on; other properties are no part of the flow's behaviour. */
export function commandIn(util: NodeAPI['util'], settings: object, msg: Message): Message {
  const { property, propertyType } = { ...DEFAULTS, ...settings };
  if (propertyType === 'full') return { ...msg, _msgid: undefined };
  const value: unknown = util.getMessageProperty(msg, property);
  const command: Message = msg.topic === undefined ? {} : { topic: msg.topic };
  if (value !== undefined) util.setMessageProperty(command, property, value, true);
  return command;
}
