import { fieldOf, type Json } from '../../../base/input/json';
import type { Slot } from '../../../kernel/subject/world';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import { withPart, type InputForm } from '../analysis/inputs/form';
import { memberOf, object } from '../analysis/inputs/values';
import { asText } from '../analysis/inputs/text';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { ANY_PAYLOAD, anyMessage, asksFor, overWire, payloadWay } from '../settings/inputs';
import type { NodeType } from './node-type';

const WEB = { fill: '#d7d7a0', icon: 'white-globe' };
const PLAIN = { fill: '#c0c0c0', icon: 'bridge-dash' };

export const delimiterOf = ({ newline }: FlowNode): string =>
  textIn(newline).replaceAll('\\n', '\n').replaceAll('\\r', '\r').replaceAll('\\t', '\t');

const isBinary = ({ datatype }: FlowNode): boolean => (datatype ?? 'buffer') === 'buffer';

function fromPeer(node: FlowNode, form: Partial<InputForm>): WayIn {
  const slots: Slot[] = [...ANY_PAYLOAD, { path: ['ip'], type: 'string' }];
  return {
    ...payloadWay(node, { slots, ...form }),
    send: (given, context) =>
      context.send(0, object(['payload', 'ip'].map((key) => [key, memberOf(given, key)]))),
  };
}

/** Text waits for its delimiter. Anything else is a whole message. */
function tcpWay(node: FlowNode): WayIn {
  const form = overWire(isBinary(node));
  const end = node.datatype === 'utf8' && node.datamode !== 'single' ? delimiterOf(node) : '';
  const line = (value: Json): Json => {
    const payload = fieldOf(value, 'payload');
    return typeof payload === 'string'
      ? withPart(value, ['payload'], payload + end)
      : (form.line?.(value) ?? value);
  };
  return fromPeer(node, { ...form, line });
}

function webSocketWays(node: FlowNode, context: HintContext): WayIn[] {
  const isWhole = context.linked(node.client ? 'client' : 'server').wholemsg === 'true';
  return isWhole ? anyMessage(node, context) : [payloadWay(node, overWire(false))];
}

const isBinaryPort = (context: HintContext): boolean => context.linked('serial').bin === 'bin';

export default [
  { names: ['websocket in'], source: { ways: webSocketWays }, drawing: WEB },
  { names: ['websocket out'], drawing: WEB },
  { names: ['tcp in'], source: { ways: (node) => [tcpWay(node)] }, drawing: PLAIN },
  {
    names: ['udp in'],
    source: { ways: (node) => [fromPeer(node, overWire(isBinary(node)))] },
    drawing: PLAIN,
  },
  { names: ['tcp out', 'udp out'], drawing: PLAIN },
  {
    names: ['tcp request'],
    read: asksFor((node) => {
      const form = overWire(node.ret !== 'string', ['reply']);
      const end = node.out === 'char' ? delimiterOf({ ...node, newline: node.splitc }) : '';
      if (end === '') return form;
      // The node sends nothing until its character comes.
      return {
        usual: { payload: null },
        line: (value) => ({ reply: { payload: asText(fieldOf(value, 'payload') ?? '') + end } }),
      };
    }),
    drawing: PLAIN,
  },
  {
    names: ['serial in'],
    source: {
      // An export without its port sends the payload as it is.
      ways: (node, context) => [
        payloadWay(node, context.linked('serial').id ? overWire(isBinaryPort(context)) : {}),
      ],
    },
  },
  { names: ['serial request'], read: asksFor((_, context) => overWire(isBinaryPort(context), ['reply'])) },
  { names: ['serial control'], read: asksFor(() => ({ usual: { payload: {} } })) },
] satisfies NodeType[];
