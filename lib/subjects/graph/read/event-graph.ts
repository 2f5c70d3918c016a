// Nodes and arcs, as both formats of event sequence graph have them.
import { InputError } from '../../../base/input/input-error';
import type { Code } from '../expressions/parse';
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

export interface EventArc {
  from: EventNode;
  to: EventNode;
  guard?: Code;
  actions?: Code[];
  locate: Locate;
}

export interface EventGraph {
  nodes: EventNode[];
  arcs: EventArc[];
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
  const [opening, transitions]: [DraftTransition[], DraftTransition[]] = [[], []];

  function join(sources: DraftState[], targets: DraftState[], { guard, actions, locate }: EventArc): void {
    checkSize(opening.length + transitions.length + sources.length * targets.length, locate);
    for (const from of sources)
      for (const to of targets)
        (from === initial ? opening : transitions).push({
          from,
          event: to.event ?? to.name,
          to,
          guard,
          actions,
          locate,
        });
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
    for (const arc of level.arcs) {
      const [source, target] = [ends.get(arc.from), ends.get(arc.to)];
      if (source && target) join(source.last, target.first, arc);
      else if (level === graph && target) join([initial], target.first, arc);
      else if (level === graph) finishAt(source?.last ?? [initial], arc);
      else if (arc.guard ?? arc.actions)
        throw new InputError(
          'put the guard and actions on the arc that enters or leaves the refined node',
          arc.locate(),
        );
      else if (target) first.push(target.first);
      else if (source) last.push(source.last);
      else
        throw new InputError('a refinement cannot be empty; lead an arc past its node instead', arc.locate());
    }
    return { first: [...new Set(first.flat())], last: [...new Set(last.flat())] };
  }

  addGraph(graph, '');
  const adviceOnVariables = 'give it a value under "variables"';
  return { kind: 'esg', initial, states, transitions: opening.concat(transitions), adviceOnVariables };
}

function finishAt(states: DraftState[], { guard, actions, locate }: EventArc): void {
  if (actions)
    throw new InputError('an arc to the finish has no actions, as nothing comes after it', locate());
  for (const state of states) {
    if (state.final && (guard ?? state.finalIf))
      throw new InputError(`"${state.name}" has two arcs to the finish; join their guards with ||`, locate());
    Object.assign(state, { final: true, finalIf: guard });
  }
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
