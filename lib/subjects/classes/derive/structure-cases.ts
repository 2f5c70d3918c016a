// The test cases that hold a model to its associations: each end at and past its limits, and parts with two wholes.
import {
  endName,
  opposite,
  overlap,
  type Association,
  type End,
  type Model,
  isOpen,
} from '../model/elements';
import type { Instance, Link } from '../ocl/values';
import { findLink, type Joint } from '../state/edits';
import { MOST_COPIES } from './required-cases';
import type { Situation } from './situations';
import { deletion, insertion, isSimple, linksIn, duplicateOf } from './situations/commands';
import { scriptFor, type CommandPlan, type PreparedState } from './situations/prepared-state';
import type { TestCase } from './test-case';
import { refTo } from './wording';

type Run = Parameters<CommandPlan>[0];

export function structureCases(
  model: Model,
  situations: Situation[],
  unique: ReadonlySet<string>,
): TestCase[] {
  const preparedStates = situations.filter(({ next }) => !next).map(({ prepared }) => prepared);
  const associations = [...model.associations.values()].filter(isSimple);

  /** The first link, made now if there is none. */
  const linkIn = (association: Association, { system }: PreparedState, run: Run): Link | undefined => {
    const [firsts, seconds] = association.ends.map(({ type }) =>
      system.instancesOf(type).filter((object) => isOpen(object.type)),
    );
    const objects = [firsts?.[0], seconds?.find((object) => object !== firsts?.[0]) ?? seconds?.[0]].filter(
      (object) => object !== undefined,
    );
    if (linksIn(system, association).length === 0 && objects.length === 2)
      run(insertion({ association, objects, qualifiers: [] }));
    return linksIn(system, association)[0];
  };

  /** From the state where it breaks least, and of those the simplest. `direct` gives nothing where it does not apply. */
  const caseOf = (
    association: Association,
    title: string,
    direct: (link: Link, run: Run, prepared: PreparedState) => string[] | undefined,
  ): TestCase[] => {
    const responses = preparedStates.flatMap((prepared) => {
      let asked: string[] | undefined;
      const response = prepared.respondTo((run) => {
        const link = linkIn(association, prepared, run);
        return (asked = link && direct(link, run, prepared));
      });
      return response && asked ? { prepared, response } : [];
    });
    const [best] = responses.sort((one, other) => one.response.broken.length - other.response.broken.length);
    return best
      ? [
          {
            title,
            kind: 'multiplicity',
            purpose: [`${title}.`],
            ...scriptFor(best.prepared, best.response, best.response.asked),
          },
        ]
      : [];
  };

  const counted = (end: End, count: number): TestCase[] =>
    caseOf(
      end.association,
      `${endName(end)} with ${count} for one ${opposite(end).role}`,
      (link, run, { system }) => {
        const holder = link.objects[opposite(end).index] as Instance;
        const present = linksIn(system, end.association).filter(
          ({ objects }) => objects[opposite(end).index] === holder,
        );
        for (const extra of present.slice(count)) run(deletion(extra));
        for (let made = present.length; made < count; made++) {
          const duplicate = duplicateOf(link.objects[end.index] as Instance, system, unique, end.association);
          run(`${duplicate.command}; ${insertion(link, { [end.index]: duplicate.name })}`);
        }
        return count > end.most ? [] : [`${refTo(holder)}.${end.role}->size()`];
      },
    );

  const ofEnd = (end: End): TestCase[] => {
    const limits = end.node.multiplicity.ranges.flatMap(([low, high]) => [
      low - 1,
      low,
      ...(high === Infinity ? [Math.max(2, low + 1)] : [high, high + 1]),
    ]);
    return [...new Set(limits)]
      .filter((count) => count >= 0 && count <= MOST_COPIES)
      .flatMap((count) => counted(end, count));
  };

  const ofParts = (association: Association): TestCase[] => {
    const [whole, part] = association.ends as [End, End];
    const join = (joint: Joint, run: Run, { system }: PreparedState): string[] => (
      findLink(system, joint) || run(insertion(joint)),
      []
    );
    const rivals = associations.filter(
      (other) =>
        other !== association &&
        other.whole === 'composition' &&
        overlap((other.ends[1] as End).type, part.type),
    );
    const shared = rivals.flatMap((rival) =>
      caseOf(
        association,
        `One ${part.role} in both ${association.name} and ${rival.name}`,
        (link, run, prepared) => {
          const [other, member] = [
            prepared.system.instancesOf((rival.ends[0] as End).type)[0],
            link.objects[1] as Instance,
          ];
          if (!other || !member.type.lineage.has((rival.ends[1] as End).type)) return undefined;
          return prepared.system.linksAt(member, rival.ends[1] as End).size > 0
            ? []
            : join({ association: rival, objects: [other, member], qualifiers: [] }, run, prepared);
        },
      ),
    );
    const backs = associations.filter(
      (other) =>
        (other === association || other.whole) &&
        overlap((other.ends[0] as End).type, part.type) &&
        overlap((other.ends[1] as End).type, whole.type),
    );
    const cycles = backs.flatMap((back) =>
      caseOf(
        association,
        `A cycle through ${[...new Set([association.name, back.name])].join(' and ')}`,
        ({ objects }, run, prepared) =>
          join({ association: back, objects: objects.toReversed(), qualifiers: [] }, run, prepared),
      ),
    );
    return [...shared, ...cycles];
  };

  return associations.flatMap((association) => [...association.ends.flatMap(ofEnd), ...ofParts(association)]);
}
