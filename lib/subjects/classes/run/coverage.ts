// Which elements of a model, and which outcomes of its conditions, a run reaches.
import { quote, type Span } from '../../../base/text/splice';
import type { CoverageGoal } from '../../../kernel/subject';
import {
  ownAttributes,
  ownOperations,
  pointOf,
  qualifiedName,
  type Model,
  type Site,
  mentionOf,
  placeIn,
} from '../model/elements';
import type { Probe } from '../ocl/frame';
import type { Value } from '../ocl/values';

type Element = Parameters<Probe['reach']>[0];

const isCondition = ({ kind }: Site): boolean => kind === 'comparison' || kind === 'condition';
const outcomePoint = ({ node }: Site, outcome: boolean): string =>
  `condition ${node.start}-${node.end} ${outcome}`;

export class CoverageProbe implements Probe {
  private readonly reached = new Set<Element>();
  private readonly mentioned = new Set<Element>();
  private readonly held = new Set<Site>();
  private readonly failed = new Set<Site>();

  reach(element: Element): void {
    this.reached.add(element);
  }

  mention(element: Element): void {
    this.mentioned.add(element);
  }

  see(site: Site, value: Value): Value {
    if (isCondition(site) && value !== null) (value ? this.held : this.failed).add(site);
    return value;
  }

  points(): string[] {
    return [
      ...[...this.reached].map(pointOf),
      ...[...this.mentioned].map(mentionOf),
      ...[...this.held].map((site) => outcomePoint(site, true)),
      ...[...this.failed].map((site) => outcomePoint(site, false)),
    ];
  }
}

export function coverageGoals(model: Model): CoverageGoal[] {
  const goal = (kind: string, element: Element, name: string, at: Span): CoverageGoal => ({
    kind,
    place: placeIn(model, name, at),
    reachedBy: [pointOf(element)],
  });
  const classes = [...model.classes.values()];
  const conditions = [...model.sites.values()]
    .filter(isCondition)
    .sort((one, other) => one.node.start - other.node.start);
  return [
    ...classes.map((type) => goal('classes', type, type.name, type.node)),
    ...classes.flatMap(ownAttributes).map((each) => goal('attributes', each, qualifiedName(each), each.node)),
    ...classes.flatMap(ownOperations).map((each) => goal('operations', each, qualifiedName(each), each.node)),
    ...[...model.associations.values()].map((each) => goal('associations', each, each.name, each.node)),
    ...model.constraints.map((each) => goal('constraints', each, each.name, each.expression)),
    ...conditions.flatMap((site) =>
      [true, false].map((outcome) => {
        const text = quote(model.source.text.slice(site.node.start, site.node.end));
        const place = placeIn(model, `${site.constraint.name}: ${text} being ${outcome}`, site.node);
        return { kind: 'condition outcomes', place, reachedBy: [outcomePoint(site, outcome)] };
      }),
    ),
  ];
}
