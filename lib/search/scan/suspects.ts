// The best case for each cause that a scan has met, and the points that decide which of them stand.
import { digest } from '../../base/structures/digests';
import type { Script } from '../inputs/script';
import type { Play, ScanScope, Suspicion } from './check';
import { FINDING_KINDS } from './finding';
import { weightOf, type Observed } from './observed';

export interface Case {
  suspicion: Suspicion;
  /** That of the search which met it. */
  scope: ScanScope;
  /** Absent: the subject's text shows it, and no run. */
  run?: Observed;
  /** The very script that a fresh run has shown it on. */
  confirmed?: Script;
  /** What a run of a like script shows. */
  judge?(run: Observed, play: Play): Promise<Suspicion[]> | Suspicion[];
  /** How its script may be made shorter. */
  shrinks?: 'freely' | 'by steps';
}

export const idOf = ({ kind, cause, element }: Suspicion): string => digest(`${kind} ${cause ?? element}`);

const roughnessOf = ({ suspicion, run }: Case): number =>
  Number((suspicion.rough ?? run?.rough) !== undefined);

function order(one: Case, other: Case, measures: ((each: Case) => number)[]): number {
  return measures.reduce((difference, measure) => difference || measure(one) - measure(other), 0);
}

const gravity = ({ suspicion }: Case): number => Number(suspicion.severity !== 'error');
const reach = ({ suspicion }: Case): number => weightOf(suspicion.output);

/** A fault that stops a message has no output to show, and is taken to matter as much as one in a record. */
export const byWeight = (one: Case, other: Case): number =>
  order(one, other, [
    gravity,
    (each) => (each.suspicion.output ? reach(each) : 3),
    roughnessOf,
    ({ suspicion }) => FINDING_KINDS.indexOf(suspicion.kind),
  ]);

const byMerit = (one: Case, other: Case): number =>
  order(one, other, [
    gravity,
    ({ suspicion }) => Number(!suspicion.isLasting),
    ({ run }) => Number(!run),
    roughnessOf,
    reach,
    ({ run }) => run?.script.steps.length ?? 0,
  ]);

export class Suspects {
  readonly points = new Set<string>();
  /** By id, and then by what it stands on and the part at fault. */
  private readonly cases = new Map<string, Map<string, Case>>();

  get size(): number {
    return this.cases.size;
  }

  add(found: Case): void {
    const { suspicion } = found;
    const [id, key] = [idOf(suspicion), [suspicion.element, suspicion.needs, suspicion.unless].join('\n')];
    const cases = this.cases.get(id) ?? new Map<string, Case>();
    const known = cases.get(key);
    if (!known || byMerit(found, known) < 0) this.cases.set(id, cases.set(key, found));
  }

  readonly stands = ({ suspicion: { needs, unless } }: Case): boolean =>
    (needs === undefined || this.points.has(needs)) && !unless?.some((point) => this.points.has(point));

  /** For each cause, the cases that stand, the best first. The weightiest cause is first. */
  standing(): [Case, ...Case[]][] {
    return [...this.cases.values()]
      .map((cases) => [...cases.values()].filter(this.stands).sort(byMerit))
      .filter((cases): cases is [Case, ...Case[]] => cases.length > 0)
      .sort(([one], [other]) => byWeight(one, other));
  }
}
