// XState's machine JSON as a Moore machine. Each state with none inside it is a state, and inherits transitions.
import { InputError, type Place } from '../../../base/input/input-error';
import type { JsonObject, JsonPath } from '../../../base/input/json';
import type { Code } from '../expressions/parse';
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

  const transitions: DraftTransition[] = [];
  for (const [leaf, from] of states) {
    // The machine only passes through such a state.
    if (doneExitOf(leaf)) continue;
    for (const [event, exit] of exitsOf(leaf, tree)) {
      const { guard, locate } = exit;
      const { end, actions } = take(leaf, exit, tree);
      const [to, internal] = [states.get(end) as DraftState, exit.target === undefined];
      checkSize(transitions.push({ from, event, to, guard, actions, internal, locate }), locate);
    }
  }
  const resting = [...states].filter(([leaf]) => !doneExitOf(leaf)).map(([, state]) => state);
  const start = settle(tree.root, tree, [...tree.root.entry]);
  const { context: variables, examples } = value as JsonObject;
  return {
    kind: 'moore',
    initial: states.get(start.end) as DraftState,
    states: resting,
    transitions,
    variables,
    setup: start.actions,
    examples,
    adviceOnVariables: 'give it a value under "context", or say what a named guard means under "guards"',
  };
}

/** Where the machine comes to rest, and the actions on the way. */
interface Arrival {
  end: StateNode;
  actions: Code[];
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
  const output = lineage.find((node) => node.output !== undefined)?.output;
  const final = endsMachine(leaf, tree) || lineage.some(({ mayEnd }) => mayEnd);
  return output === undefined
    ? { name, showsName: true, final, locate }
    : { name, output: cleanName(output, locate), final, locate };
}

/** The transitions of the states around a state are tried only if all its own have a guard. */
function exitsOf(leaf: StateNode, tree: StateTree): [string, Exit][] {
  const exits: [string, Exit][] = [];
  const decided = new Set<string>();
  for (const { on } of endsMachine(leaf, tree) ? [leaf] : lineageOf(leaf)) {
    for (const [event, choices] of on) {
      if (!decided.has(event)) exits.push(...choices.map((exit): [string, Exit] => [event, exit]));
      if (!choices.at(-1)?.guard) decided.add(event);
    }
  }
  return exits;
}

function take(leaf: StateNode, exit: Exit, tree: StateTree): Arrival {
  if (exit.target === undefined) return { end: leaf, actions: exit.actions };
  const { end, actions } = cross(leaf, exit, tree);
  return settle(end, tree, actions);
}

/** Leaves and enters states as XState 5 does: those inside the innermost that the transition stays in. */
function cross(leaf: StateNode, exit: Exit, tree: StateTree): Arrival {
  const { owner, reenter } = exit;
  const end = resolve(exit, tree);
  const staysIn =
    !reenter && lineageOf(end).includes(owner)
      ? owner
      : lineageOf(owner.parent).find((node) => lineageOf(end.parent).includes(node));
  const inside = (node: StateNode): StateNode[] =>
    lineageOf(node).filter((each) => !lineageOf(staysIn).includes(each));
  const [left, entered] = [inside(leaf), inside(end).reverse()];
  return {
    end,
    actions: [
      ...left.flatMap((node) => node.exit),
      ...exit.actions,
      ...entered.flatMap(({ entry }) => entry),
    ],
  };
}

/** Goes on from a state that was entered, to its initial state or by "onDone". Adds to `actions`. */
function settle(entered: StateNode, tree: StateTree, actions: Code[]): Arrival {
  const passed = new Set<StateNode>();
  let node = entered;
  while (!passed.has(node)) {
    passed.add(node);
    const done = doneExitOf(node);
    const next = done
      ? cross(node, done, tree)
      : node.initial && { end: node.initial, actions: node.initial.entry };
    if (!next) return { end: node, actions };
    actions.push(...next.actions);
    node = next.end;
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
