// Nodes and arcs, as both formats of event sequence graph have them.
import { InputError } from '../../../base/input/input-error';
import { FINISH, START } from '../model';
import { checkSize, type Draft, type DraftState, type DraftTransition, type Locate } from './draft';

export interface EventNode {
  name: string;
  /** By default its name. */
  event?: string;
  output?: string;
  /** A graph of a lower level, which takes the node's place. */
  refinement?: EventGraph;
  locate: Locate;
}

export interface EventGraph {
  nodes: EventNode[];
  arcs: { from: EventNode; to: EventNode; locate: Locate }[];
  locate: Locate;
}

/** The states by which a node is entered and left. */
interface Ends {
  first: DraftState[];
  last: DraftState[];
}

export function draftOfEventGraph(graph: EventGraph): Draft {
  const initial: DraftState = { name: START, final: false, locate: graph.locate };
  const states = [initial];
  const transitions: DraftTransition[] = [];

  function join(sources: DraftState[], targets: DraftState[], locate: Locate): void {
    checkSize(transitions.length + sources.length * targets.length, locate);
    for (const from of sources)
      for (const to of targets) transitions.push({ from, event: to.event ?? to.name, to, locate });
  }

  function addNode({ name, event = name, output, refinement, locate }: EventNode, prefix: string): Ends {
    if (refinement) return addGraph(refinement, `${prefix}${name} › `);
    const state = { name: prefix + name, event, output, final: false, locate };
    states.push(state);
    return { first: [state], last: [state] };
  }

  function addGraph(level: EventGraph, prefix: string): Ends {
    checkPseudoNodes(level);
    const events = level.nodes.filter(({ name }) => name !== START && name !== FINISH);
    const ends = new Map(events.map((node) => [node, addNode(node, prefix)]));
    const [first, last]: [DraftState[][], DraftState[][]] = [[], []];
    for (const { from, to, locate } of level.arcs) {
      const [source, target] = [ends.get(from), ends.get(to)];
      if (source && target) join(source.last, target.first, locate);
      else if (target) first.push(target.first);
      else if (source) last.push(source.last);
      else if (level === graph) initial.final = true;
      else throw new InputError('a refinement cannot be empty; lead an arc past its node instead', locate());
    }
    return { first: [...new Set(first.flat())], last: [...new Set(last.flat())] };
  }

  const { first, last } = addGraph(graph, '');
  const inner = transitions.splice(0);
  join([initial], first, graph.locate);
  for (const state of last) state.final = true;
  return { kind: 'esg', initial, states, transitions: transitions.concat(inner) };
}

function checkPseudoNodes({ arcs, locate }: EventGraph): void {
  for (const { from, to, locate: at } of arcs) {
    const arc = `the arc from "${from.name}" to "${to.name}"`;
    if (to.name === START) throw new InputError(`${arc} enters the start, which no arc may`, at());
    if (from.name === FINISH) throw new InputError(`${arc} leaves the finish, which no arc may`, at());
  }
  if (!arcs.some(({ from }) => from.name === START))
    throw new InputError(
      `no arc leaves the start, "${START}"; add one to each event that may come first`,
      locate(),
    );
  if (!arcs.some(({ to }) => to.name === FINISH))
    throw new InputError(
      `no arc enters the finish, "${FINISH}"; add one from each event that may come last`,
      locate(),
    );
}
