// node-red-contrib-modbus. The flex nodes take their addresses from messages.
import { phrase, type Excerpt } from '../analysis/mutations/excerpt';
import { opposites } from '../analysis/mutations/replacements';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { Mutate } from '../settings/mutator';
import type { NodeType } from './node-type';

const OTHER_TABLES = new Map(opposites(['Coil', 'Input'], ['HoldingRegister', 'InputRegister']));

function addressLines(node: FlowNode, mutate: Mutate): (Excerpt | false)[] {
  const settings = mutate('ModbusAddress');
  return [
    phrase('address', settings.number('adr', 0, 0xffff)),
    textIn(node.unitid) !== '' && phrase('unit', settings.number('unitid', 1, 255)),
  ];
}

export default [
  {
    names: ['modbus-getter'],
    describe: () => 'Modbus Getter',
    mutants(node, mutate) {
      const [settings, table] = [mutate('ModbusAddress'), textIn(node.dataType)];
      return [
        phrase(
          'read',
          settings.number('quantity', 1),
          'of',
          settings.choice('dataType', table, OTHER_TABLES.get(table) ?? []),
        ),
        ...addressLines(node, mutate),
      ];
    },
  },
  // Its quantity must be the length of the payload, or is not used.
  { names: ['modbus-write'], describe: () => 'Modbus Write', mutants: addressLines },
  {
    // A scenario gives this node its values by name, so no test could notice another address.
    names: ['modbus-read'],
    describe: () => 'Modbus Read',
    mutants: (node, mutate) => [
      textIn(node.topic) !== '' && phrase('msg.topic =', mutate('Topic').value('topic', 'str')),
    ],
  },
] satisfies NodeType[];
