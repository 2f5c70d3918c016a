import { textIn } from '../model/flow-map';
import type { NodeType } from './node-type';

export default {
  names: ['telegram command'],
  source: {
    // The node hears nothing but its command.
    event: ({ command, useregex }, payload, channel) => ({
      channel,
      data: {
        payload:
          typeof payload === 'object'
            ? payload
            : useregex
              ? { content: String(payload) }
              : `${textIn(command)} ${payload}`,
      },
    }),
  },
} satisfies NodeType;
