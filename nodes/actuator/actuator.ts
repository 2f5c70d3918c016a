import type { NodeAPI } from 'node-red';
import type { HeadlessHost } from '../../lib/flow/node-pack';
import { defineNode, type Message } from '../shared/define-node';
import { shortText } from '../shared/status';

export default function register(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: 'shakedown-actuator',
    defaults: { property: 'payload', propertyType: 'msg' },
    build({ node, settings, show, onInput }) {
      const whole = settings.propertyType === 'full';
      const property = whole ? 'payload' : settings.property;
      RED.util.normalisePropertyExpression(property);
      let count = 0;
      onInput((msg) => {
        const value: unknown = RED.util.getMessageProperty(msg, property);
        if (host) return host.output(node, whole ? { ...msg, _msgid: undefined } : commandIn(msg, value));
        // The count shows a command that repeats the one before.
        const text = shortText(`#${++count} ${shortText(value)}`);
        show(() => ({ fill: 'blue', shape: 'dot', text }));
      });

      /** What a real device would act on; other properties are no part of the flow's behaviour. */
      function commandIn(msg: Message, value: unknown): Message {
        const command: Message = msg.topic === undefined ? {} : { topic: msg.topic };
        if (value !== undefined) RED.util.setMessageProperty(command, property, value, true);
        return command;
      }
    },
  });
}
