import type { ContextScope, HintContext } from '../analysis/inputs/context';
import { homeInContext } from '../analysis/inputs/entity';
import { withPart, type InputForm } from '../analysis/inputs/form';
import { ANY, either, memberOf, pathOf, withMember, type Value } from '../analysis/inputs/values';
import { contextInCode } from '../dependencies/focus/context-use';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';

/** Catches the writes in code that no message is followed into. */
const WRITE_IN_CODE = /\b(context|flow|global)\.set\(\s*["'`]([^"'`$]+)["'`]/g;

/** One key of one context. */
interface Place {
  scope: ContextScope;
  /** A node whose context it is. */
  node: FlowNode;
  id: string;
  name: string;
  rest: string[];
  store?: string;
}

/** What a flow keeps in context. A key that it reads and never writes is an input. */
export class Memory {
  private readonly values = new Map<string, Value>();
  private readonly written: Set<string>;

  /** `given`: the keys of the global context that the user has set. */
  constructor(
    nodes: Iterable<FlowNode>,
    private readonly given: ReadonlySet<string>,
    private readonly earlier?: Memory,
  ) {
    this.written = new Set(earlier?.written);
    for (const node of earlier ? [] : nodes) {
      const code = [node.func, node.initialize, node.finalize].map(textIn).join('\n');
      for (const [, scope, key = ''] of code.matchAll(WRITE_IN_CODE))
        this.written.add(placeOf(scope === 'context' ? 'node' : (scope as ContextScope), key, node, []).id);
      // Those through another name for `flow` or `global`.
      for (const { scope, prefix, sets, reads } of contextInCode(node, 'func'))
        if (sets && !reads && prefix.endsWith('.'))
          this.written.add(placeOf(scope, prefix.slice(0, -1), node, []).id);
    }
  }

  get isWritten(): boolean {
    return this.written.size > 0;
  }

  /** By the id of an input's form. A key that a message names is found to be written only late. */
  writes(id: string): boolean {
    return this.written.has(id);
  }

  read(scope: ContextScope, key: string, node: FlowNode, within: FlowNode[], context: HintContext): Value {
    const place = placeOf(scope, key, node, within);
    const { id, name, rest } = place;
    if (scope === 'global' && name === 'homeassistant') return rest.reduce(memberOf, homeInContext(context));
    const anyKey = placeOf(scope, ANY, node, within).id;
    // A key that is worked out may be among those that are worked out and written.
    const mayBeWritten = this.written.has(id) || (this.written.has(anyKey) && !isNamedIn(node, name));
    const isGiven = scope === 'global' && this.given.has(name);
    // Only a second reading knows all that the flow writes.
    const isInput = this.earlier && name !== ANY && !mayBeWritten && !isGiven;
    const computed = this.values.get(anyKey) ?? [];
    const value = either(this.values.get(id) ?? [], computed, isInput ? context.ask(formOf(place)) : []);
    return either([{ kind: 'state' }], context.findings.member(value, ...rest));
  }

  write(scope: ContextScope, key: string, value: Value, node: FlowNode, within: FlowNode[]): void {
    const { id, rest } = placeOf(scope, key, node, within);
    this.written.add(id);
    this.values.set(id, either(withMember([], rest, value), this.values.get(id) ?? []));
  }
}

const isNamedIn = (node: FlowNode, name: string): boolean =>
  (typeof node.func === 'string' ? node.func + textIn(node.initialize) : JSON.stringify(node)).includes(name);

function placeOf(scope: ContextScope, key: string, reader: FlowNode, within: FlowNode[]): Place {
  const path = pathOf(key);
  const levels = scope === 'flow' ? path.findIndex((name) => name !== '$parent') : 0;
  const node = (levels > 0 && within.at(-levels)) || reader;
  const [name = ANY, ...rest] = path.slice(Math.max(0, levels));
  const owner = { node: node.id, flow: node.z, global: '' }[scope];
  return { scope, node, id: `${scope} ${owner} ${name}`, name, rest, store: /^#:\((\w+)\)::/.exec(key)?.[1] };
}

function formOf({ scope, node, id, name, store }: Place): InputForm {
  const key = ['context', scope, name];
  return {
    id,
    kind: 'context',
    nodeId: scope === 'global' ? undefined : node.id,
    key,
    at: key,
    line: (value) => withPart(store ? { context: {}, store } : {}, key, value),
    label: `${scope === 'node' ? 'context' : scope}.${name}`,
    slots: [{ path: key }],
  };
}
