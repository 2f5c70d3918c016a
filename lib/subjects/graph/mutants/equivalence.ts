// No valid mutant behaves as its original does: some reachable state gains or loses an event, or the right to end.
// But mutants can behave as each other, which is what the paper counts.
import { exitsOf, stateAt, type Model } from '../model';
import { pathsFromStart } from '../paths';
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
    for (const { event, to } of ours.values()) {
      const other = theirs.get(event)?.to;
      if (other === undefined || stateAt(a, to).output !== stateAt(b, other).output) return false;
      pairs.push([to, other]);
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
