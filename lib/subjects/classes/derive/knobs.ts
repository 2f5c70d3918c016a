// Finds what can be changed in a trial that may bear on one constraint.
import type { Association, Attribute, Constraint, End, Model } from '../model/elements';
import { BOOLEAN, INTEGER, isNumeric, STRING, type Type } from '../model/types';
import type { Instance, Link, Value } from '../ocl/values';
import { findLink, type Joint } from '../state/edits';
import type { World } from '../state/world';
import type { Activity } from './observer';
import type { Datum } from './requirements';
import { deletion, insertion, isOpen, isSimple, linksIn, storedIn, twinOf } from './shapes';
import type { Stage } from './stage';
import { isSameKnob, type Knob, type Performance, type Trial } from './trial';
import { datumOf, refTo, spell, type Writer } from './wording';

/** Of the objects of one class, or the links of one association: more of them add nothing new. */
const MOST_ALIKE = 3;

/** A state as it was at one moment of a trial, which is undone by the time that knobs are chosen. */
export interface Snapshot {
  objects: { object: Instance; values: Map<Attribute, Value> }[];
  links: Link[];
}

export function snapshotOf(stage: Stage): Snapshot {
  const { world, model } = stage;
  return {
    objects: stage.objects
      .filter(({ type }) => isOpen(type))
      .map((object) => ({
        object,
        values: new Map(storedIn(object.type).map((each) => [each, world.get(object, each)])),
      })),
    links: [...model.associations.values()].flatMap((association) => linksIn(world, association)),
  };
}

export interface Setting {
  trial: Trial;
  activity: Activity;
  before: Snapshot;
  after?: Snapshot;
  performance?: Performance;
}

export class KnobFinder {
  private readonly navigated = new Map<Constraint, Association[]>();

  constructor(
    private readonly model: Model,
    private readonly writer: Writer,
    /** The names of the attributes that no two objects share. */
    private readonly unique: ReadonlySet<string>,
  ) {}

  /** Those that change least come first. */
  knobsFor(setting: Setting): Knob[] {
    const { trial, before, after, performance } = setting;
    const played =
      performance && after
        ? [...this.attributes('outcome', after, setting), ...this.performed(performance, setting)]
        : [];
    const all = [
      ...played,
      ...this.fields(setting),
      ...this.attributes('state', before, setting),
      ...this.repeats(setting),
      ...this.shapes(setting),
    ];
    return all.map((knob) => ({
      ...knob,
      value: trial.knobs.find((other) => isSameKnob(other, knob))?.value ?? knob.value,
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

  private fields({ trial, before }: Setting): Knob[] {
    const { next } = trial.scene;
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

  private attributes(phase: 'state' | 'outcome', snapshot: Snapshot, { activity }: Setting): Knob[] {
    const wasRead = (object: Instance, attribute: Attribute): boolean =>
      activity.reads.get(object)?.has(attribute) ?? false;
    const counts = new Map<Attribute, number>();
    return snapshot.objects.flatMap(({ object, values }) =>
      [...values].flatMap(([attribute, value]): Knob[] => {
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
            turn: (to, run) => run(`${name} := ${spell(to, type)}`),
          },
        ];
      }),
    );
  }

  private performed({ effects, result }: Performance, { trial }: Setting): Knob[] {
    const type = trial.scene.next && this.writer.operationOf(trial.scene.next)?.result;
    const plain = (text: string): Datum =>
      isNumeric(type) && text !== 'null' ? Number(text) : type === STRING ? 'text' : { ocl: text };
    return [
      ...effects.map((name): Knob => ({
        phase: 'effect',
        name,
        type: BOOLEAN,
        isSwitch: true,
        value: false,
      })),
      ...(type && result !== undefined
        ? [{ phase: 'result' as const, name: 'result', type, value: plain(result) }]
        : []),
    ];
  }

  private repeats({ trial: { scene } }: Setting): Knob[] {
    return [...scene.events, ...(scene.next ? [scene.next] : [])].map((event) => ({
      phase: 'repeat',
      name: event.name,
      type: INTEGER,
      isCount: true,
      value: 0,
      turn: (count, run) => {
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

  private shapes({ activity, before }: Setting): Knob[] {
    const associations = [...this.associationsOf(activity)].filter(isSimple);
    const classes = [
      ...[...activity.uses].map(({ owner }) => owner),
      ...associations.flatMap(({ ends }) => ends.map(({ type }) => type)),
    ];
    const toggle = (name: string, turn: NonNullable<Knob['turn']>): Knob => ({
      phase: 'shape',
      name,
      type: BOOLEAN,
      isSwitch: true,
      value: false,
      turn,
    });
    const command = (text: string): Knob => toggle(text, (_, run) => run(text));
    // The objects of a snapshot are gone by now, and a later trial has others of the same names.
    const live = ({ name }: Instance, world: World): Instance | undefined => world.objects.get(name);
    const twins = [
      ...new Set([
        ...classes.flatMap((type) => this.objectsOf(type, before)),
        ...[...activity.reads.keys()].slice(0, MOST_ALIKE),
      ]),
    ]
      .filter((object) => !object.link && isOpen(object.type) && !/_\d+$/.test(object.name))
      .map((object): Knob => ({
        phase: 'shape',
        name: `twins of ${object.name}`,
        type: INTEGER,
        isCount: true,
        value: 0,
        turn: (count, run, { world }) => {
          const original = live(object, world);
          for (let made = 0; original && made < Number(count); made++)
            run(twinOf(original, world, this.unique).command);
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
      const moved = (link: Link, end: End): Knob =>
        toggle(`${deletion(link)} for another ${end.role}`, (_, run, { world }) => {
          const objects = link.objects.flatMap((object) => live(object, world) ?? []);
          if (!findLink(world, { ...link, objects })) return run(deletion(link));
          const twin = twinOf(objects[end.index] as Instance, world, this.unique, association);
          run([twin.command, deletion(link), insertion(link, { [end.index]: twin.name })].join('; '));
        });
      return [
        ...links
          .slice(0, MOST_ALIKE)
          .flatMap((link) => [command(deletion(link)), ...association.ends.map((end) => moved(link, end))]),
        ...unlinked.map((joint) => command(insertion(joint))),
      ];
    });
    return [...twins, ...rewirings];
  }
}
