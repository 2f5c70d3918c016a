import { placed } from '../../base/input/input-error';
import { checkEventSize } from '../definition';
import type { Field, Shape } from '../shape';
import type { Behaviour } from '../shapes/behaviour';
import { always, choice, record, shared, type Dependence, type Group } from '../shapes/composites';
import { joined, unquoted } from '../shapes/text';
import { BEHAVIOUR, readBehaviour } from './behaviours';
import type { Element } from './element';
import { SIMPLE_TYPES, TYPE_PARAMETERS } from './simple-types';

export const MEMBERS = ['field', 'optionalfields', 'inject'];

const COMPLEX = 'ComplexType';
const PIECE_ATTRIBUTES = ['type', 'name', 'quotes', 'chooseone', 'dependence', ...TYPE_PARAMETERS, 'get'];
const MAX_WARNINGS = 100;

/** Reads fields in the order written, since later ones refer to earlier ones. */
export class FieldReader {
  readonly warnings: string[] = [];
  private readonly injectable = new Map<string, Field>();
  private readonly leaders = new Map<string, Dependence>();
  private lastLeader?: Dependence;

  constructor(private readonly behaviourNamedBy: (element: Element) => Behaviour) {}

  record(members: Element[]): Shape {
    const names = new Set<string>();
    const copies = new Map<string, number>();
    let size = 0;
    const read = (element: Element): Field => {
      const field = { ...this.field(element) };
      const written = field.name;
      // IoT-TEG allows a name twice, and real definitions do it.
      for (let copy = copies.get(written) ?? 2; names.has(field.name); copies.set(written, ++copy))
        field.name = `${written}_${copy}`;
      if (field.name !== written && this.warnings.length < MAX_WARNINGS)
        this.warnings.push(
          placed(
            `an earlier field is called "${written}" too, so this one is "${field.name}"`,
            element.place('name'),
          ),
        );
      names.add(field.name);
      checkEventSize((size += field.shape.size), () => element.place());
      return field;
    };
    return record(
      members.map((member): Group => {
        if (member.name !== 'optionalfields') return always(read(member));
        member.expect(['mandatory', 'possibleempty'], ['field', 'inject']);
        if (member.children.length === 0) member.fail('<optionalfields> needs at least one <field>');
        const mandatory = member.flag('mandatory') ?? member.flag('possibleempty') === false;
        return { fields: member.children.map(read), least: Number(mandatory) };
      }),
    );
  }

  private field(element: Element): Field {
    if (element.name === 'inject') {
      element.expect(['name'], []);
      const source = this.injectable.get(element.required('name'));
      return source ?? element.refuse('name', 'names no earlier field that has injectable="true"');
    }
    element.expect([...PIECE_ATTRIBUTES, 'injectable'], [...MEMBERS, 'attribute', 'type', BEHAVIOUR]);
    const name = element.required('name');
    const quoted = element.flag('quotes') ?? false;
    const isInjectable = element.flag('injectable');
    const { type, shape } = this.typed(element, quoted);
    const field = { name, type, quoted, shape: isInjectable ? shared(shape) : shape };
    if (isInjectable) this.injectable.set(name, field);
    return field;
  }

  private piece(element: Element, quoted: boolean): Shape {
    element.expect(PIECE_ATTRIBUTES, ['attribute', BEHAVIOUR]);
    return this.typed(element, element.flag('quotes') === true || quoted).shape;
  }

  private typed(element: Element, quoted: boolean): { type: string; shape: Shape } {
    const written = element.required('type');
    const [type = COMPLEX, readSimple] =
      Object.entries(SIMPLE_TYPES).find(([name]) => name.toLowerCase() === written.toLowerCase()) ?? [];
    // The older dialect may wrap the parts in <type>.
    const parts = element.children
      .flatMap((child) => (child.name === 'type' ? child.children : [child]))
      .filter(({ name }) => name !== BEHAVIOUR);
    if (readSimple) parts[0]?.fail(`a field of type ${type} has no parts; give it type="${COMPLEX}"`);
    else if (parts.length === 0) {
      if (/^complex/i.test(written))
        element.fail(`a ${COMPLEX} needs <attribute> or <field> elements inside it`);
      element.refuse(
        'type',
        `is not a type; the types are ${[...Object.keys(SIMPLE_TYPES), COMPLEX].join(', ')}`,
      );
    }
    const inline = element.children.find(({ name }) => name === BEHAVIOUR);
    if (!['Float', 'Integer', 'Long'].includes(type) && (inline ?? element.has('custom_behaviour')))
      element.fail(
        `only a Float, an Integer or a Long can have a behaviour, and this is a ${type}`,
        'custom_behaviour',
      );
    const behaviour = (): Behaviour | undefined => {
      if (inline) return readBehaviour(inline);
      return element.has('custom_behaviour') ? this.behaviourNamedBy(element) : undefined;
    };
    const shape = readSimple ? readSimple(element, quoted, behaviour) : this.complex(element, parts, quoted);
    if (this.warnings.length < MAX_WARNINGS) this.warnings.push(...element.unread());
    return { type, shape };
  }

  private complex(element: Element, parts: Element[], quoted: boolean): Shape {
    const stray = parts.find(({ name }) => name !== 'attribute' && !MEMBERS.includes(name));
    stray?.fail(`<${stray.name}> cannot stand in a ${COMPLEX}, which takes <attribute> or <field>`);
    const chooses = element.flag(element.spelling('chooseone', 'get'));
    const dependence = this.dependence(element, parts.length);
    if (chooses || dependence) {
      const options = parts.map((part) =>
        part.name === 'attribute' ? this.piece(part, quoted) : this.record([part]),
      );
      return choice(options, dependence);
    }
    const isText = parts[0]?.name === 'attribute';
    const odd = parts.find(({ name }) => (name === 'attribute') !== isText);
    odd?.fail('<attribute> makes text and <field> makes an object, so they cannot be mixed');
    if (!isText) return this.record(parts);
    const text = joined(parts.map((part) => this.piece(part, true)));
    return !quoted && parts.every(isPartOfNumber) ? unquoted(text) : text;
  }

  private dependence(element: Element, parts: number): Dependence | undefined {
    const written = element.text('dependence')?.trim();
    if (written === undefined || /^false$/i.test(written)) return undefined;
    if (/^true$/i.test(written)) {
      this.lastLeader = [];
      this.leaders.set(element.text('name')?.trim() ?? '', this.lastLeader);
      return this.lastLeader;
    }
    // In the 2018 dialect the word is free, and means the latest leader.
    const dependence = this.leaders.get(written) ?? this.lastLeader;
    const needed = dependence?.[0]?.options.length;
    if (needed === undefined)
      return element.refuse('dependence', 'needs an earlier field with dependence="true"');
    if (parts < needed)
      element.fail(`this needs ${needed} parts, as the field that it follows has, and has ${parts}`);
    return dependence;
  }
}

function isPartOfNumber(part: Element): boolean {
  return /^(integer|long|float)$/i.test(part.required('type')) || /^[-.\d]+$/.test(part.text('value') ?? '');
}
