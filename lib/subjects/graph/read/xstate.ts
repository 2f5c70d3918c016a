// XState's machine JSON as a Moore machine. Each state with none inside it is a state, and inherits transitions.
import { InputError, type Place } from '../../../base/input/input-error';
import type { JsonPath } from '../../../base/input/json';
import { checkSize, cleanName, type Draft, type DraftState, type DraftTransition } from './draft';
import { readStateTree, type Exit, type StateNode, type StateTree } from './xstate-tree';

export function readXState(
  value: unknown,
  placeOf: (path: JsonPath) => Place,
  warn: (warning: string) => void,
): Draft {
  const tree = readStateTree(value, placeOf, warn);
  const leaves = tree.nodes.filter(({ children }) => children.size === 0);
  const states = new Map(leaves.map((leaf) => [leaf, stateOf(leaf, tree)]));
  if (![...states.values()].some(({ final }) => final))
    for (const state of states.values()) state.final = true;
  const stateAt = (node: StateNode): DraftState => states.get(settle(node, tree)) as DraftState;

  const transitions: DraftTransition[] = [];
  for (const [leaf, from] of states) {
    // The machine only passes through such a state.
    if (doneExitOf(leaf)) continue;
    for (const [event, exit] of exitsOf(leaf, tree)) {
      const to = exit.target === undefined ? from : stateAt(resolve(exit, tree));
      checkSize(transitions.push({ from, event, to, locate: exit.locate }), exit.locate);
    }
  }
  const resting = [...states].filter(([leaf]) => !doneExitOf(leaf)).map(([, state]) => state);
  return { kind: 'moore', initial: stateAt(tree.root), states: resting, transitions };
}

const endsMachine = ({ type, parent }: StateNode, { root }: StateTree): boolean =>
  type === 'final' && parent === root;
const doneExitOf = ({ type, parent }: StateNode): Exit | undefined =>
  type === 'final' ? parent?.onDone : undefined;

function lineageOf(node: StateNode | undefined): StateNode[] {
  return node ? [node, ...lineageOf(node.parent)] : [];
}

function stateOf(leaf: StateNode, tree: StateTree): DraftState {
  const { locate } = leaf;
  const lineage = lineageOf(leaf);
  const name = cleanName(leaf.name, locate);
  const output = lineage.find((node) => node.output !== undefined)?.output ?? name;
  const final = endsMachine(leaf, tree) || lineage.some(({ mayEnd }) => mayEnd);
  return { name, output: cleanName(output, locate), final, locate };
}

/** A state's own transitions hide those of the states around it. */
function exitsOf(leaf: StateNode, tree: StateTree): [string, Exit][] {
  const exits = new Map<string, Exit | null>();
  for (const { on } of endsMachine(leaf, tree) ? [leaf] : lineageOf(leaf)) {
    for (const [event, exit] of on) if (!exits.has(event)) exits.set(event, exit);
  }
  return [...exits].filter((entry): entry is [string, Exit] => entry[1] !== null);
}

/** Where the machine comes to rest on entering a state. */
function settle(entered: StateNode, tree: StateTree): StateNode {
  const passed = new Set<StateNode>();
  let node = entered;
  while (!passed.has(node)) {
    passed.add(node);
    const done = doneExitOf(node);
    if (!node.initial && !done) return node;
    node = done ? resolve(done, tree) : (node.initial as StateNode);
  }
  throw new InputError(
    `"onDone" leads from the state "${node.name}" back to it with no event`,
    node.locate(),
  );
}

/** A target is a sibling, `.child` or `#id`, and then the names of states further in. */
function resolve({ owner, target = '', locate }: Exit, { root, byId }: StateTree): StateNode {
  const descend = (from: StateNode | undefined, names: string[]): StateNode | undefined =>
    names.reduce((node, name) => node?.children.get(name), from);
  const [head = '', ...rest] = target.split(/(?<!\\)\./).map((name) => name.replaceAll('\\.', '.'));
  const around = owner.parent ?? root;
  const found = head.startsWith('#')
    ? (byId.get(target.slice(1)) ?? descend(byId.get(head.slice(1)), rest))
    : head === ''
      ? descend(owner, rest)
      : (descend(around, [head, ...rest]) ?? around.children.get(target));
  if (found) return found;
  const advice = 'name a state beside it, ".child" for one inside it, or "#id" for any other';
  throw new InputError(
    `the target "${target}" of the state "${owner.name}" does not exist; ${advice}`,
    locate(),
  );
}
