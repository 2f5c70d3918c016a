// Finds what can be changed in a trial that may bear on one constraint.
import {
  type Association,
  type Attribute,
  type Constraint,
  type End,
  type Model,
  isOpen,
  storedIn,
} from '../../model/elements';
import { BOOLEAN, INTEGER, isNumeric, STRING, type Type } from '../../model/types';
import type { Instance, Link, Value } from '../../ocl/values';
import { findLink, type Joint } from '../../state/edits';
import type { SystemState } from '../../state/system-state';
import type { Activity } from './observer';
import type { Datum } from '../requirements';
import { deletion, insertion, isSimple, linksIn, duplicateOf } from '../situations/commands';
import type { PreparedState } from '../situations/prepared-state';
import { isSameVariation, type Variation, type BodyResult, type Trial } from './trial';
import { datumOf, refTo, spell, type Writer } from '../wording';

/** Of the objects of one class, or the links of one association: more of them add nothing new. */
const MOST_ALIKE = 3;

/** A state as it was at one moment of a trial, which is undone by the time that variations are chosen. */
export interface Snapshot {
  objects: { object: Instance; values: Map<Attribute, Value> }[];
  links: Link[];
}

export function snapshotOf(prepared: PreparedState): Snapshot {
  const { system, model } = prepared;
  return {
    objects: prepared.objects
      .filter(({ type }) => isOpen(type))
      .map((object) => ({
        object,
        values: new Map(storedIn(object.type).map((each) => [each, system.get(object, each)])),
      })),
    links: [...model.associations.values()].flatMap((association) => linksIn(system, association)),
  };
}

export interface Setting {
  trial: Trial;
  activity: Activity;
  before: Snapshot;
  after?: Snapshot;
  bodyResult?: BodyResult;
}

function toggle(phase: Variation['phase'], name: string, apply?: Variation['apply']): Variation {
  return { phase, name, type: BOOLEAN, isSwitch: true, value: false, apply };
}

export class VariationFinder {
  private readonly navigated = new Map<Constraint, Association[]>();

  constructor(
    private readonly model: Model,
    private readonly writer: Writer,
    /** The names of the attributes that no two objects share. */
    private readonly unique: ReadonlySet<string>,
  ) {}

  /** Those that change least come first. */
  variationsFor(setting: Setting): Variation[] {
    const { trial, before, after, bodyResult } = setting;
    const played =
      bodyResult && after
        ? [...this.attributes('outcome', after, setting), ...this.ofBody(bodyResult, setting)]
        : [];
    const all = [
      ...played,
      ...this.fields(setting),
      ...this.attributes('state', before, setting),
      ...this.repeats(setting),
      ...this.shapes(setting),
    ];
    return all.map((variation) => ({
      ...variation,
      value: trial.variations.find((other) => isSameVariation(other, variation))?.value ?? variation.value,
    }));
  }

  private objectsOf(type: Type, { objects }: Snapshot): Instance[] {
    return type.kind === 'class'
      ? objects
          .map(({ object }) => object)
          .filter((object) => object.type.lineage.has(type))
          .slice(0, MOST_ALIKE)
      : [];
  }

  private fields({ trial, before }: Setting): Variation[] {
    const { next } = trial.situation;
    return (next?.fields ?? []).flatMap((field) => {
      const type = next && this.writer.typeOf(next, field);
      if (!next || !type) return [];
      const others = [
        ...this.objectsOf(type, before).map((object) => datumOf(object)),
        ...field.examples.map((each) => this.writer.resolved(next, field, each)),
      ];
      return {
        phase: 'field' as const,
        name: field.name,
        type,
        value: this.writer.valueOf(next, field, {}),
        others,
      };
    });
  }

  private attributes(phase: 'state' | 'outcome', snapshot: Snapshot, { activity }: Setting): Variation[] {
    const wasRead = (object: Instance, attribute: Attribute): boolean =>
      activity.reads.get(object)?.has(attribute) ?? false;
    const counts = new Map<Attribute, number>();
    return snapshot.objects.flatMap(({ object, values }) =>
      [...values].flatMap(([attribute, value]): Variation[] => {
        const count = counts.get(attribute) ?? 0;
        if (!wasRead(object, attribute) || count >= MOST_ALIKE) return [];
        counts.set(attribute, count + 1);
        const { type } = attribute;
        const name = `${refTo(object)}.${attribute.name}`;
        const peers = snapshot.objects
          .flatMap((other) => other.values.get(attribute) ?? [])
          .slice(0, MOST_ALIKE);
        const others = [...peers, ...this.objectsOf(type, snapshot)].map((each) => datumOf(each, type));
        return [
          {
            phase,
            name,
            type,
            value: datumOf(value, type),
            others,
            apply: (to, run) => run(`${name} := ${spell(to, type)}`),
          },
        ];
      }),
    );
  }

  private ofBody({ effects, result }: BodyResult, { trial }: Setting): Variation[] {
    const type = trial.situation.next && this.writer.operationOf(trial.situation.next)?.result;
    const plain = (text: string): Datum =>
      isNumeric(type) && text !== 'null' ? Number(text) : type === STRING ? 'text' : { ocl: text };
    return [
      ...effects.map((name) => toggle('effect', name)),
      ...(type && result !== undefined
        ? [{ phase: 'result' as const, name: 'result', type, value: plain(result) }]
        : []),
    ];
  }

  private repeats({ trial: { situation } }: Setting): Variation[] {
    return [...situation.events, ...(situation.next ? [situation.next] : [])].map((event) => ({
      phase: 'repeat',
      name: event.name,
      type: INTEGER,
      isCount: true,
      value: 0,
      apply: (count, run) => {
        for (let copy = 1; copy <= Number(count); copy++) run(this.writer.command(event, { copy }));
      },
    }));
  }

  private associationsOf({ uses }: Activity): Set<Association> {
    const navigatedBy = ({ expression: { start, end } }: Constraint): Association[] =>
      [...this.model.references].flatMap(([at, referent]) =>
        referent.kind === 'role' && at.start >= start && at.end <= end ? referent.association : [],
      );
    for (const constraint of uses)
      if (!this.navigated.has(constraint)) this.navigated.set(constraint, navigatedBy(constraint));
    return new Set([...uses].flatMap((constraint) => this.navigated.get(constraint) ?? []));
  }

  private shapes({ activity, before }: Setting): Variation[] {
    const associations = [...this.associationsOf(activity)].filter(isSimple);
    const classes = [
      ...[...activity.uses].map(({ owner }) => owner),
      ...associations.flatMap(({ ends }) => ends.map(({ type }) => type)),
    ];
    const command = (text: string): Variation => toggle('shape', text, (_, run) => run(text));
    // The objects of a snapshot are gone by now, and a later trial has others of the same names.
    const live = ({ name }: Instance, system: SystemState): Instance | undefined => system.objects.get(name);
    const duplicates = [
      ...new Set([
        ...classes.flatMap((type) => this.objectsOf(type, before)),
        ...[...activity.reads.keys()].slice(0, MOST_ALIKE),
      ]),
    ]
      .filter((object) => !object.link && isOpen(object.type) && !/_\d+$/.test(object.name))
      .map((object): Variation => ({
        phase: 'shape',
        name: `duplicates of ${object.name}`,
        type: INTEGER,
        isCount: true,
        value: 0,
        apply: (count, run, { system }) => {
          const original = live(object, system);
          for (let made = 0; original && made < Number(count); made++)
            run(duplicateOf(original, system, this.unique).command);
        },
      }));
    const rewirings = associations.flatMap((association) => {
      const links = before.links.filter((link) => link.association === association);
      const [firsts, seconds] = association.ends.map(({ type }) => this.objectsOf(type, before)) as [
        Instance[],
        Instance[],
      ];
      const unlinked = firsts
        .flatMap((first) =>
          seconds.map((second): Joint => ({ association, objects: [first, second], qualifiers: [[], []] })),
        )
        .filter(
          ({ objects }) =>
            !links.some((link) => link.objects.every((object, end) => object === objects[end])),
        );
      const moved = (link: Link, end: End): Variation =>
        toggle('shape', `${deletion(link)} for another ${end.role}`, (_, run, { system }) => {
          const objects = link.objects.flatMap((object) => live(object, system) ?? []);
          if (!findLink(system, { ...link, objects })) return run(deletion(link));
          const duplicate = duplicateOf(objects[end.index] as Instance, system, this.unique, association);
          run(
            [duplicate.command, deletion(link), insertion(link, { [end.index]: duplicate.name })].join('; '),
          );
        });
      return [
        ...links
          .slice(0, MOST_ALIKE)
          .flatMap((link) => [command(deletion(link)), ...association.ends.map((end) => moved(link, end))]),
        ...unlinked.map((joint) => command(insertion(joint))),
      ];
    });
    return [...duplicates, ...rewirings];
  }
}
