// No valid mutant behaves as its original does: some reachable state gains or loses an event, or the right to end.
// But mutants can behave as each other, which is what the paper counts. With guards, a mutant can be equivalent too.
import { exitsOf, stateAt, transitionsFrom, type Model } from '../model';
import { pathsFromStart } from '../paths';
import { emittedBy, mayEnd, situationKey, startOf, stepOf, type Step } from '../walk';
import { applied, type Change } from './changes';

/** Whether every sequence of events gets the same refusals and outputs from both, and may end alike. By Hopcroft and Karp. */
function behaveAlike(a: Model, b: Model): boolean {
  // Sets of states that are taken to be alike, where those of `b` count down from -1.
  const parents = new Map<number, number>();
  function rootOf(state: number): number {
    let root = state;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    if (root !== state) parents.set(state, root);
    return root;
  }
  const pairs: [number, number][] = [[0, 0]];
  for (const [left, right] of pairs) {
    const [leftRoot, rightRoot] = [rootOf(left), rootOf(-1 - right)];
    if (leftRoot === rightRoot) continue;
    parents.set(leftRoot, rightRoot);
    const [ours, theirs] = [exitsOf(a, left), exitsOf(b, right)];
    if (stateAt(a, left).final !== stateAt(b, right).final || ours.size !== theirs.size) return false;
    for (const { event, to, emits } of transitionsFrom(a, left)) {
      const [other] = theirs.get(event) ?? [];
      if (!other || stateAt(a, to).output !== stateAt(b, other.to).output) return false;
      if (emits?.join('\n') !== other.emits?.join('\n')) return false;
      pairs.push([to, other.to]);
    }
  }
  return true;
}

/** A model with more situations than this has no mutant that is shown to be equivalent. */
const MOST_SITUATIONS = 2000;

/** Whether two models with guards were seen to agree in all their situations. Examples of fields would prove nothing. */
export function provedAlike(a: Model, b: Model): boolean {
  if (a.fields.size > 0) return false;
  const shown = (model: Model, step: Step): string =>
    JSON.stringify([
      step.legal,
      step.legal && stateAt(model, step.to).output,
      emittedBy(step),
      mayEnd(model, step.after),
    ]);
  const [first, other] = [startOf(a).after, startOf(b).after];
  if (mayEnd(a, first) !== mayEnd(b, other)) return false;
  const pairs = new Map([[`${situationKey(first)}\n${situationKey(other)}`, { left: first, right: other }]]);
  for (const { left, right } of pairs.values()) {
    if (pairs.size > MOST_SITUATIONS) return false;
    for (const event of new Set([...exitsOf(a, left.state).keys(), ...exitsOf(b, right.state).keys()])) {
      const [ours, theirs] = [stepOf(a, left, event), stepOf(b, right, event)];
      if (shown(a, ours) !== shown(b, theirs)) return false;
      pairs.set(`${situationKey(ours.after)}\n${situationKey(theirs.after)}`, {
        left: ours.after,
        right: theirs.after,
      });
    }
  }
  return true;
}

/** For each of these valid changes that behaves as an earlier one does: the first such. */
export function repeatsAmong(model: Model, changes: Change[]): Map<Change, Change> {
  const ranks = new Map([...pathsFromStart(model).keys()].map((state, rank) => [state, rank]));
  const rankOf = (state: number): number => ranks.get(state) as number;
  // Mutants that behave alike leave the original by the same shortest sequence, with the same result, so only such are compared.
  function departureOf({ add, remove, finish }: Change): string {
    if (add && (!remove || rankOf(add.from) < rankOf(remove.from)))
      return JSON.stringify([add.from, add.event, stateAt(model, add.to).output]);
    return JSON.stringify([remove?.from ?? finish, remove?.event]);
  }
  const unlike = new Map<string, Change[]>();
  const repeats = new Map<Change, Change>();
  for (const change of changes) {
    const departure = departureOf(change);
    const rivals = unlike.get(departure) ?? [];
    const sameAs = rivals.find((rival) => behaveAlike(applied(model, rival), applied(model, change)));
    if (sameAs) repeats.set(change, sameAs);
    else unlike.set(departure, [...rivals, change]);
  }
  return repeats;
}
