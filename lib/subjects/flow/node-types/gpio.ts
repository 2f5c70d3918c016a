// node-red-node-pi-gpio
import { phrase } from '../analysis/mutations/excerpt';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { HEADER_PINS } from '../model/gpio-pins';
import { choiceWay } from '../settings/inputs';
import type { NodeType } from './node-type';

function describe({ pin, bcm, out }: FlowNode): string {
  const header = bcm ? HEADER_PINS[Number(pin) - 2] : textIn(pin);
  return header === undefined ? `GPIO: ${textIn(pin)}` : `${out === 'pwm' ? 'PWM' : 'PIN'}: ${header}`;
}

export default [
  // A scenario gives this node its levels by name, so no test could notice another pin.
  {
    names: ['rpi-gpio in'],
    describe,
    source: { ways: (node) => [choiceWay(node, [1, 0])] },
  },
  {
    names: ['rpi-gpio out'],
    describe,
    mutants(node, mutate) {
      const pins = node.bcm ? HEADER_PINS.map((_, index) => index + 2) : HEADER_PINS;
      const other = pins[(pins.indexOf(Number(node.pin)) + 1) % pins.length];
      const pin = mutate('GpioPin').choice('pin', textIn(node.pin), [String(other)]);
      return [phrase(node.bcm ? 'write to GPIO' : 'write to pin', pin)];
    },
  },
] satisfies NodeType[];
