import type { ActiveFamily } from '../behaviour';
import { fieldsOf } from '../../fields';
import { configNodes, pick, Refusal } from '../kind';
import { actAsListener } from './listeners';
import { actAsSender, outgoing } from './sender';

const LISTENERS = ['telegram receiver', 'telegram command', 'telegram event'];

/** node-red-contrib-telegrambot */
export const telegram: ActiveFamily = {
  replacement: 'a Telegram bot in memory',
  needsAnswers: true,
  kinds: {
    ...configNodes('telegram bot'),
    ...Object.fromEntries(LISTENERS.map((type) => [type, { direction: 'source' }])),
    'telegram sender': { direction: 'request', trace: outgoing, completesByHand: true },
    'telegram reply': {
      direction: 'request',
      trace(_config, { payload }) {
        if (!payload) throw new Refusal('msg.payload is empty', 'warn');
        const missing = ['chatId', 'sentMessageId'].find((key) => !fieldsOf(payload)[key]);
        if (missing) throw new Refusal(`msg.payload.${missing} is empty`, 'warn');
        return { payload: pick(fieldsOf(payload), 'chatId', 'sentMessageId') };
      },
    },
    'telegram control': { direction: 'request', trace: (_config, msg) => pick(msg, 'payload') },
  },
  behaviours: {
    ...Object.fromEntries(LISTENERS.map((type) => [type, actAsListener])),
    'telegram sender': actAsSender,
  },
};
