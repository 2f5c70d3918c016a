// The paper's six operators: insert, delete and reverse, on arcs and on transitions.
import {
  arcCount,
  describeFinish,
  describeTransition,
  exitsOf,
  finishingNodes,
  listNames,
  NO_EVENT,
  OPERATORS,
  stateAt,
  transitionsOf,
  type Action,
  type Model,
  type Transition,
} from '../model';
import { uselessStates } from '../paths';
import { startOf } from '../walk';

/** Plain JSON. `finish` is a node that loses its arc to `]`. */
export interface Change {
  remove?: Transition;
  add?: Transition;
  finish?: number;
  /** `add` is `remove` with another guard or other actions. */
  edit?: { operator: string; outcome: string };
}

const actionOf = ({ add, remove }: Change): Action => (!add ? 'delete' : remove ? 'reverse' : 'insert');
export const operatorOf = ({ kind }: Model, change: Change): string =>
  change.edit?.operator ?? OPERATORS[kind][actionOf(change)];

export const isNew = (model: Model, { from, event, to }: Transition): boolean =>
  !exitsOf(model, from)
    .get(event)
    ?.some((each) => each.to === to);

export function arcBetween(model: Model, from: number, to: number): Transition {
  return { from, event: stateAt(model, to).event as string, to };
}

/** Every arc between two events that is not there, or every transition. */
export function* insertions(model: Model): Generator<Change> {
  const states = [...model.states.keys()].slice(model.kind === 'esg' ? 1 : 0);
  for (const from of states) {
    for (const to of states) {
      const added =
        model.kind === 'esg'
          ? [arcBetween(model, from, to)]
          : model.events.map((event) => ({ from, event, to }));
      for (const add of added) if (isNew(model, add)) yield { add };
    }
  }
}

export const deletions = (model: Model): Change[] => [
  ...transitionsOf(model).map((remove) => ({ remove })),
  ...finishingNodes(model).map((finish) => ({ finish })),
];

/** A loop, and an arc whose reverse is there already, has no reversal. Nor has a pseudo arc. */
export function reversals(model: Model): Change[] {
  return transitionsOf(model).flatMap((remove) => {
    const { from, event, to } = remove;
    if ((model.kind === 'esg' && from === 0) || event === NO_EVENT) return [];
    const ends = model.kind === 'esg' ? arcBetween(model, to, from) : { from: to, event, to: from };
    const add = { ...remove, ...ends, rank: undefined };
    return isNew(model, add) ? { remove, add } : [];
  });
}

/** The paper's formulas. That for iA counts new pseudo arcs too, which the operator does not make. */
export function upperBounds(model: Model): Record<Action, number> {
  const [arcs, states] = [arcCount(model), model.states.length];
  const room =
    model.kind === 'esg' ? (states - 1) ** 2 + 2 * (states - 1) : model.events.length * states ** 2;
  // The formula has no room for an arc straight from `[` to `]`.
  const finishes = finishingNodes(model).filter((state) => state !== 0).length;
  // Nor for a transition with no event, or a second one that only its guard tells apart.
  const distinct = transitionsOf(model).flatMap(({ from, event, to }) =>
    event === NO_EVENT ? [] : `${from} ${to} ${event}`,
  );
  const counted = finishes + new Set(distinct).size;
  return { insert: room - counted, delete: arcs, reverse: reversals(model).length };
}

/** The model with the change. It shares what the change leaves alone. */
export function applied(model: Model, { remove, add, finish, edit }: Change): Model {
  const exits = [...model.exits];
  function change({ from, event }: Transition, how: (choices: Transition[]) => Transition[]): void {
    const row = (exits[from] = new Map(exits[from]));
    const choices = how(row.get(event) ?? []);
    if (choices.length > 0) row.set(event, choices);
    else row.delete(event);
  }
  if (remove)
    change(remove, (choices) =>
      choices.flatMap((each) => (each.rank === remove.rank ? ((edit && add) ?? []) : each)),
    );
  if (add && !edit) change(add, () => [add]);
  const states =
    finish === undefined
      ? model.states
      : model.states.with(finish, { ...stateAt(model, finish), final: false });
  return { ...model, states, exits };
}

/** Why the change does not leave a model, if it does not. */
export function whyInvalid(model: Model, change: Change): string | undefined {
  const { add, remove, finish, edit } = change;
  const { obstacle } = model.guarded ? startOf(applied(model, change)) : {};
  if (obstacle !== undefined || edit) return obstacle && `at the start, ${obstacle}`;
  if (add && exitsOf(model, add.from).has(add.event))
    return `not deterministic: "${stateAt(model, add.from).name}" takes "${add.event}" already`;
  const useless = remove || finish !== undefined ? uselessStates(applied(model, change)) : undefined;
  return (
    useless && `${listNames(useless.states.map((state) => stateAt(model, state).name))} ${useless.reason}`
  );
}

export function describeChange(model: Model, change: Change): string {
  const { remove, add, finish = 0 } = change;
  const first = remove ?? add;
  const verb = { insert: 'was added', delete: 'was deleted', reverse: 'was reversed' }[actionOf(change)];
  return `\`${first ? describeTransition(model, first) : describeFinish(model, finish)}\` ${change.edit?.outcome ?? verb}`;
}
