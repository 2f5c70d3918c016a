import type { Json } from '../../../../base/input/json';
import { either, type Value } from '../../analysis/inputs/values';
import { objectsIn, textIn } from '../../model/flow-map';
import { readValue, writeValue } from '../../settings/typed-values';
import { TRANSFORMER, type NodeType } from '../node-type';
import { changeClues } from './clues';
import { changeDoubts } from './doubts';
import { changeLines } from './mutants';
import { watchChange } from './watch';

export default {
  names: ['change'],
  describe: ({ rules, property }) => `change ${textIn(objectsIn(rules)[0]?.p ?? property)}`,
  ...TRANSFORMER,
  mutants: changeLines,
  watch: watchChange,
  clues: changeClues,
  doubts: changeDoubts,
  read(node, received, context) {
    const { findings } = context;
    let msg = received;
    const write = (path: Json | undefined, type: Json | undefined, value: Value): void => {
      msg = writeValue(path, type, value, msg, context);
    };
    for (const { t, p, pt, to, tot, from, fromt } of objectsIn(node.rules)) {
      const current = t === 'move' || t === 'change' ? readValue(p, pt || 'msg', msg, context) : [];
      if (t === 'change') findings.compare('=', current, readValue(from, fromt, msg, context));
      write(p, pt, t === 'set' || t === 'change' ? either(current, readValue(to, tot, msg, context)) : []);
      if (t === 'move') write(to, tot, current);
    }
    context.send(0, msg);
  },
  drawing: {
    fill: '#e2d96e',
    icon: 'swap',
    label({ rules }) {
      const [rule, ...others] = objectsIn(rules);
      if (others.length > 0) return `change: ${others.length + 1} rules`;
      return rule && `${textIn(rule.t)} ${textIn(rule.pt) || 'msg'}.${textIn(rule.p)}`;
    },
  },
} satisfies NodeType;
