import type { FlowNode } from '../../model/flow-node';
import { HEADER_PINS } from '../../model/gpio-pins';
import { exchange, onInput, type ActiveFamily } from './behaviour';
import { Refusal } from './kind';

/** A node that was saved without `bcm` names a pin of the header. Some of those are for power. */
function gpioNumber({ pin, bcm }: FlowNode): number | undefined {
  if (bcm === true) return Number(pin);
  const index = HEADER_PINS.indexOf(Number(pin));
  return index === -1 ? undefined : index + 2;
}

const levelOf = (payload: unknown): number =>
  payload === 'true' ? 1 : payload === 'false' ? 0 : Number(payload);

const isValid = ({ out }: FlowNode, level: number): boolean =>
  level >= 0 && level <= (out === 'pwm' ? 100 : 1);

/** node-red-node-pi-gpio */
export const gpio: ActiveFamily = {
  replacement: 'pins that are only traced',
  kinds: {
    'rpi-gpio in': {
      direction: 'source',
      send(data, { config }) {
        const [pin, payload] = [gpioNumber(config), levelOf(data.payload)];
        return pin === undefined || Number.isNaN(payload) ? [] : [{ topic: `gpio/${pin}`, ...data, payload }];
      },
    },
    'rpi-mouse': { direction: 'source', send: (data) => [{ topic: 'pi/mouse', ...data }] },
    'rpi-keyboard': { direction: 'source', send: (data) => [{ topic: 'pi/key', ...data }] },
    'rpi-gpio out': {
      direction: 'sink',
      trace(config, { payload }) {
        const [pin, level] = [gpioNumber(config), levelOf(payload)];
        if (pin === undefined) throw new Refusal(`Invalid GPIO pin: ${String(config.pin)}`, 'warn');
        return isValid(config, level) ? { pin, payload: level } : { pin, refused: payload };
      },
      unsupported: ({ set, out }) =>
        set && out === 'out' ? 'its initial level, which is not traced' : undefined,
    },
  },
  behaviours: {
    'rpi-gpio out': (mocked) =>
      onInput(mocked, async (msg) => {
        await exchange(mocked, msg);
        // The node writes 0, and then fails to show the payload as its status.
        if (msg.payload === null) mocked.node.error(new TypeError('msg.payload is null'), msg);
        const level = levelOf(msg.payload);
        if (!isValid(mocked.config, level)) throw new Refusal(`Invalid input: ${level}`, 'warn');
      }),
  },
};
