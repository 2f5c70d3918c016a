// Observes how the conditions and sums in constraints come out, and can alter one to see whether it matters.
import type { Attribute, Constraint, Model, Site } from '../../model/elements';
import { INTEGER, REAL } from '../../model/types';
import type { Frame, Probe } from '../../ocl/frame';
import { compare, type Instance, type Value } from '../../ocl/values';
import type { Expression } from '../../syntax/tree';
import { childrenOf, ungrouped } from '../../syntax/walk';
import { REAL_STEP } from '../wording';

/** One way in which a site can come out, such as a comparison's left side being `just above` its right. */
export interface Outcome {
  site: Site;
  how: string;
}

export interface Observation extends Outcome {
  left?: Value;
  right?: Value;
}

/** What one constraint did in a trial, with the queries and derivations that it used. */
export interface Activity {
  /** Of its own sites. */
  observations: Observation[];
  reads: Map<Instance, Set<Attribute>>;
  uses: Set<Constraint>;
}

/** Each list holds the best outcome for a purpose, and then those that will do if it cannot be had. */
export function wantedOf(site: Site, model: Model): string[][] {
  if (site.kind === 'connective')
    return ['true, true', 'true, false', 'false, true', 'false, false'].map((how) => [how]);
  if (site.kind === 'arithmetic') return ['more', 'less'].map((way) => [way, `${way}, of plain operands`]);
  if (!isOrdering(site, model)) return [['true'], ['false']];
  return [['equal'], ['just below', 'below', 'undefined'], ['just above', 'above', 'undefined']];
}

function isOrdering({ kind, node }: Site, { types }: Model): boolean {
  if (kind !== 'comparison' || node.kind !== 'binary') return false;
  const isNumber = (side: Expression): boolean => types.get(side) === INTEGER || types.get(side) === REAL;
  return !['=', '<>'].includes(node.operator.text) || (isNumber(node.left) && isNumber(node.right));
}

const MOST_OBSERVATIONS = 2000;

export class Observer implements Probe {
  readonly isThorough = true;
  readonly activities = new Map<Constraint, Activity>();
  private readonly running: Activity[] = [];

  /** `altered` is given the opposite value, or a neighbouring one, wherever it comes. */
  constructor(
    private readonly model: Model,
    private readonly altered?: Outcome,
  ) {}

  reach(): void {}

  within(constraint: Constraint, frame: Frame): Value {
    for (const { uses } of this.running) uses.add(constraint);
    this.running.push(this.activityOf(constraint));
    try {
      return constraint.evaluate(frame);
    } finally {
      this.running.pop();
    }
  }

  read(object: Instance, attribute: Attribute): void {
    for (const { reads } of this.running)
      reads.set(object, (reads.get(object) ?? new Set<Attribute>()).add(attribute));
  }

  see(site: Site, value: Value, left?: Value, right?: Value): Value {
    const { altered } = this;
    if (altered && altered.site !== site) return value;
    const outcomes = this.classify(site, value, left ?? null, right ?? null);
    if (!altered) {
      const { observations } = this.activityOf(site.constraint);
      if (observations.length < MOST_OBSERVATIONS)
        observations.push(...outcomes.map((how) => ({ site, how, left, right })));
    }
    if (!altered || !outcomes.includes(altered.how)) return value;
    if (typeof value !== 'number') return value !== true;
    return value + (altered.how.startsWith('more') ? 1 : -1) * this.stepOf([site.node]);
  }

  private activityOf(constraint: Constraint): Activity {
    const activity = this.activities.get(constraint) ?? {
      observations: [],
      reads: new Map(),
      uses: new Set([constraint]),
    };
    this.activities.set(constraint, activity);
    return activity;
  }

  private stepOf(nodes: Expression[]): number {
    return nodes.some((node) => this.model.types.get(node) === REAL) ? REAL_STEP : 1;
  }

  private classify(site: Site, value: Value, left: Value, right: Value): string[] {
    const sides = childrenOf(site.node);
    if (site.kind === 'connective') return [`${left}, ${right}`];
    if (site.kind === 'arithmetic') {
      // With 0, 1 or twice 2, different operators give the same result.
      const isTelling = (operand: Value, at: number): boolean =>
        ungrouped(sides[at] ?? site.node).kind === 'literal' ||
        (operand !== 0 && Math.abs(operand as number) !== 1);
      const isPlain = ![left, right].every(isTelling) || (left === 2 && right === 2);
      return value === null
        ? []
        : ['more', 'less'].map((way) => (isPlain ? `${way}, of plain operands` : way));
    }
    if (!isOrdering(site, this.model)) return [String(value)];
    if (left === null || right === null) return ['undefined'];
    const order = compare(left, right);
    if (order === 0) return ['equal'];
    const isNear =
      typeof left === 'number' && Math.abs(left - (right as number)) <= this.stepOf(sides) * 1.001;
    return [`${isNear ? 'just ' : ''}${order < 0 ? 'below' : 'above'}`];
  }
}
