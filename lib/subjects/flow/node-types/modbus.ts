// node-red-contrib-modbus. The flex nodes take their addresses from messages.
import { fieldOf, listIn, type Json } from '../../../base/input/json';
import type { HintContext } from '../analysis/inputs/context';
import { partAt, withPart, type InputForm } from '../analysis/inputs/form';
import { constant, constantsOf, memberOf, object, type Value } from '../analysis/inputs/values';
import { phrase, type Excerpt } from '../analysis/mutations/excerpt';
import { opposites } from '../analysis/mutations/replacements';
import { numberIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { eventForm, inRange, replyForm } from '../settings/inputs';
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

const REGISTER = { type: 'number', min: 0, max: 0xffff, step: 1 } as const;
const MAX_READ = 125;

/** The payload is a list of the coils or registers that are read. */
function blockForm(areBits: boolean, at: string[]): Partial<InputForm> {
  const line = (value: Json): Json => {
    const read = fieldOf(value, 'payload');
    const payload = (Array.isArray(read) ? read : [read ?? 1]).map((item) =>
      areBits ? item !== false && item !== 0 : inRange(item, { path: [], ...REGISTER }),
    );
    return withPart({}, at, { payload });
  };
  return {
    line,
    finish(draft) {
      const path = [...at, 'payload'];
      draft.slots = listIn(partAt(draft.example, path)).map((_, index) => ({
        path: [...path, String(index)],
        ...(areBits ? { type: 'boolean' } : REGISTER),
      }));
    },
  };
}

/** The values go to the first output, and the device's response to the second. */
function sendBlock(given: Value, quantities: number[], msg: Value, context: HintContext): void {
  const data = memberOf(given, 'payload');
  const quantity = Math.min(Math.max(1, ...quantities), MAX_READ);
  context.findings.member(data, String(quantity - 1));
  const response = object([['data', data]]);
  context.send(0, object(Object.entries({ payload: data, responseBuffer: response }), msg));
  context.send(1, object(Object.entries({ payload: response, values: data }), msg));
}

const readsBits = ({ dataType }: FlowNode): boolean => dataType === 'Coil' || dataType === 'Input';

function readGetter(node: FlowNode, msg: Value, context: HintContext): void {
  const isFlexible = node.type.includes('flex');
  const asked = (key: string): number[] =>
    constantsOf(memberOf(memberOf(msg, 'payload'), key)).flatMap((each) => numberIn(each) ?? []);
  const areBits = isFlexible ? (asked('fc')[0] ?? 3) <= 2 : readsBits(node);
  const reply = context.ask(replyForm(node, { ...blockForm(areBits, ['reply']), error: 'Port Not Open' }));
  if (node.delayOnStart) context.findings.duration(1000 * (numberIn(node.startDelayTime) || 10));
  sendBlock(
    reply,
    isFlexible ? asked('quantity') : [numberIn(node.quantity) ?? 1],
    node.keepMsgProperties ? msg : [],
    context,
  );
}

export default [
  { names: ['modbus-flex-getter'], read: readGetter },
  {
    names: ['modbus-getter'],
    describe: () => 'Modbus Getter',
    read: readGetter,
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
    source: {
      ways: (node) => [
        {
          form: eventForm(node, blockForm(readsBits(node), [])),
          send(given, context) {
            const msg = object([['topic', constant(textIn(node.topic) || 'polling')]]);
            sendBlock(given, [numberIn(node.quantity) ?? 1], msg, context);
          },
        },
      ],
    },
    mutants: (node, mutate) => [
      textIn(node.topic) !== '' && phrase('msg.topic =', mutate('Topic').value('topic', 'str')),
    ],
  },
] satisfies NodeType[];
