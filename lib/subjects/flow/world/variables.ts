// Environment variables, looked up as Node-RED does: from a node's group and subflow out to its tab.
import type { Slot } from '../../../kernel/subject/world';
import type { HintContext } from '../analysis/inputs/context';
import { partAt, type InputForm } from '../analysis/inputs/form';
import { constant, type Value } from '../analysis/inputs/values';
import { numberIn, objectsIn, subflowOf, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { readValue } from '../settings/typed-values';

const WHOLE_SETTING = /^\$[{(](\w+)[)}]$/;
const HOLDS_NUMBER = /port|limit|max|min|timeout|delay|interval|threshold|count|temp/i;
const MAX_GROUPS = 20;

export class Variables {
  private readonly global: FlowNode[];

  constructor(private readonly live: ReadonlyMap<string, FlowNode>) {
    this.global = [...live.values()].filter(({ type }) => type === 'global-config');
  }

  /** `within`: the subflow instances that the node is in, the innermost last. */
  read(name: string, node: FlowNode, within: FlowNode[], context: HintContext): Value {
    const lookUp = (wanted: string, holders: FlowNode[]): Value => {
      for (const [index, { env }] of holders.entries()) {
        const { value, type } = objectsIn(env).find((entry) => entry.name === wanted) ?? {};
        if (type === undefined && value === undefined) continue;
        const other =
          type === 'env'
            ? textIn(value).replace(WHOLE_SETTING, '$1')
            : WHOLE_SETTING.exec(textIn(value))?.[1];
        if (other !== undefined) return lookUp(other.replace(/^\$parent\./, ''), holders.slice(index + 1));
        if (type === 'cred' || type === 'jsonata') return [];
        const number = type === 'str' ? numberIn(value) : undefined;
        return number === undefined ? readValue(value, type, [], context) : constant(number);
      }
      return /^(?!NR_)\w+$/.test(wanted) ? context.ask(formOf(wanted)) : [];
    };
    return lookUp(name, this.holdersAround(node, within));
  }

  private holdersAround(node: FlowNode, within: FlowNode[]): FlowNode[] {
    const holders: (FlowNode | undefined)[] = [];
    for (const inner of [node, ...within.toReversed()]) {
      if (inner !== node) holders.push(inner, this.live.get(subflowOf(inner) ?? ''));
      let group = this.live.get(textIn(inner.g));
      for (let depth = 0; group && depth < MAX_GROUPS; depth += 1, group = this.live.get(textIn(group.g)))
        holders.push(group);
    }
    holders.push(this.live.get((within[0] ?? node).z ?? ''), ...this.global);
    return holders.filter((holder) => holder !== undefined);
  }
}

/** The settings that are one variable each, which Node-RED replaces as it starts the node. */
export const variableSettings = (node: FlowNode): [setting: string, name: string][] =>
  Object.entries(node).flatMap(([setting, value]) => {
    const name = typeof value === 'string' && value[0] === '$' ? WHOLE_SETTING.exec(value)?.[1] : undefined;
    return name === undefined ? [] : [[setting, name]];
  });

function formOf(name: string): InputForm {
  const key = ['settings', 'env', name];
  return {
    id: `variable ${name}`,
    kind: 'variable',
    key,
    at: key,
    label: name,
    usual: HOLDS_NUMBER.test(name) ? 1 : 'example',
    line: (value) => ({
      settings: { env: { [name]: typeof value === 'object' ? JSON.stringify(value) : value } },
    }),
    finish(draft) {
      draft.slots = [{ path: key, type: typeof partAt(draft.example, key) as Slot['type'] }];
    },
  };
}
