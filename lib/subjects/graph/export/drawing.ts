import { groupBy } from '../../../base/structures/groups';
import { clip } from '../../../base/text/clip';
import { layOut, type DiagramLink, type DiagramShape } from '../../../kernel/drawing/diagram';
import type { Sheet } from '../../../kernel/drawing';
import {
  effectOf,
  FINISH,
  finishingNodes,
  finishPoint,
  slotOf,
  START,
  stateAt,
  statePoint,
  triggerOf,
  type Model,
  type State,
  type Transition,
} from '../model';

const FILLS = { state: '#fdf0c2', pseudo: '#d9d9d9' };
const LONGEST_LINE = 36;
/** More states than this in a row would not fit a page. */
const MOST_ACROSS = 7;
// No state's name has a line break.
const [ENTRY, EXIT] = ['\nstart', '\nfinish'];

const shorten = (text: string): string => clip(text, LONGEST_LINE);

/** A state's name, and its event and output where the name does not say them. */
export function captionOf({ name, event, output }: State): string[] {
  return [
    name,
    ...(event === undefined || name.includes(event) ? [] : [`(${event})`]),
    ...(output === undefined || output === name ? [] : [`/ ${output}`]),
  ];
}

/** The lines beside an arrow. In a graph, its target names the event. */
export function labelOf({ kind }: Model, transition: Transition): string[] {
  const trigger = triggerOf(kind === 'esg' ? { ...transition, event: '' } : transition);
  return [...(trigger ? [trigger] : []), ...effectOf(transition)];
}

export function finishLabelOf(model: Model, state: number): string[] {
  const { finalIf } = stateAt(model, state);
  return finalIf ? [`[${finalIf.text}]`] : [];
}

/** Nothing, if the model is too large to draw. */
export function drawModel(model: Model, title: string): Sheet | undefined {
  const isGraph = model.kind === 'esg';
  const nameOf = (state: number): string => stateAt(model, state).name;
  const arrow = (from: string, to: string): DiagramLink => ({ from, to, end: { head: 'arrow' } });
  const states = model.states.map((state, index): DiagramShape => ({
    element: state.name,
    title: captionOf(state).join(' '),
    lines: captionOf(state).map(shorten),
    fill: isGraph && index === 0 ? FILLS.pseudo : FILLS.state,
    outline: state.final && !isGraph ? 'double' : 'round',
    reachedBy: [statePoint(index)],
  }));
  const pseudo: DiagramShape = isGraph
    ? { element: EXIT, title: 'finish', lines: [FINISH], fill: FILLS.pseudo, outline: 'round' }
    : { element: ENTRY, title: 'start', lines: [START], fill: FILLS.pseudo, outline: 'round' };
  const links = [
    ...(isGraph ? [] : [arrow(ENTRY, nameOf(0))]),
    ...model.exits.flatMap(bundled).map((steps): DiagramLink => ({
      ...arrow(nameOf(steps[0].from), nameOf(steps[0].to)),
      lines: steps.flatMap((step) => labelOf(model, step)).map(shorten),
      reachedBy: steps.map(slotOf),
    })),
    ...finishingNodes(model).map((state) => ({
      ...arrow(nameOf(state), EXIT),
      lines: finishLabelOf(model, state).map(shorten),
      reachedBy: [finishPoint(state)],
    })),
  ];
  const direction = states.length > MOST_ACROSS ? 'down' : 'right';
  return layOut({ id: 'model', title, shapes: [...states, pseudo], links, direction });
}

/** Transitions with the same ends share an arrow. */
function bundled(row: Map<string, Transition[]>): [Transition, ...Transition[]][] {
  return [...groupBy([...row.values()].flat(), ({ to }) => to).values()];
}
