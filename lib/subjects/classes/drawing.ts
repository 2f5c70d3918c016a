// A model as a class diagram.
import { layOut, type DiagramLink, type DiagramShape } from '../../kernel/drawing/diagram';
import type { Drawing, LinkEnd } from '../../kernel/drawing';
import { shorten } from '../../base/text/splice';
import {
  multiplicityText,
  ownAttributes,
  ownOperations,
  pointOf,
  type Association,
  type Classifier,
  type End,
  type Model,
  type Visibility,
} from './model/elements';
import { typeName } from './model/types';

const FILLS = { class: '#dbe7f5', value: '#f3edd9' };
const SIGNS: Record<Visibility, string> = { public: '', protected: '# ', private: '- ' };
const MOST_MEMBERS = 16;
const LONGEST_LINE = 44;

function compartment(lines: string[]): string[] {
  const shown =
    lines.length > MOST_MEMBERS
      ? [...lines.slice(0, MOST_MEMBERS - 1), `… ${lines.length - MOST_MEMBERS + 1} more`]
      : lines;
  return shown.map((line) => shorten(line, LONGEST_LINE));
}

function shapeOf(type: Classifier): DiagramShape {
  const { name, node } = type;
  const stereotype = node.isData ? ['«dataType»'] : node.isAbstract ? ['«abstract»'] : [];
  const attributes = ownAttributes(type).map(
    (each) => `${SIGNS[each.visibility]}${each.derivation ? '/' : ''}${each.name} : ${typeName(each.type)}`,
  );
  const operations = ownOperations(type).map(
    (each) =>
      `${SIGNS[each.visibility]}${each.name}(${each.parameters.map((parameter) => parameter.name).join(', ')})${each.result ? ` : ${typeName(each.result)}` : ''}`,
  );
  return {
    element: name,
    title: `${node.isData ? 'data type' : 'class'} ${name}`,
    lines: [...stereotype, SIGNS[type.visibility] + name],
    compartments: [compartment(attributes), compartment(operations)],
    fill: node.isData ? FILLS.value : FILLS.class,
    reachedBy: [pointOf(type)],
  };
}

const endOf = (end: End): LinkEnd => ({ texts: [end.role, multiplicityText(end)] });

/** An association with a class of its own, or with three ends or more, meets at a shape. */
const hasHub = ({ ends, linkClass }: Association): boolean => ends.length > 2 || linkClass !== undefined;

function linksOf(association: Association): DiagramLink[] {
  const { name, ends, whole } = association;
  const [first, second] = ends as [End, End];
  const start: LinkEnd = {
    ...endOf(first),
    ...(whole && { head: whole === 'composition' ? 'filled-diamond' : 'diamond' }),
  };
  const reachedBy = [pointOf(association)];
  if (!hasHub(association))
    return [
      {
        from: first.type.name,
        to: second.type.name,
        element: name,
        lines: [name],
        start,
        end: endOf(second),
        reachedBy,
      },
    ];
  return [
    { from: first.type.name, to: name, start, reachedBy },
    ...ends.slice(1).map((end) => ({ from: name, to: end.type.name, end: endOf(end), reachedBy })),
  ];
}

export function drawModel(model: Model): Drawing {
  const [classes, associations] = [[...model.classes.values()], [...model.associations.values()]];
  const hubs = associations.filter(
    (association) => hasHub(association) && !model.classes.has(association.name),
  );
  const sheet = layOut({
    id: 'model',
    title: model.name,
    direction: 'down',
    shapes: [
      ...classes.map(shapeOf),
      ...hubs.map(({ name }): DiagramShape => ({
        element: name,
        title: `association ${name}`,
        lines: [name],
        outline: 'round',
        fill: '#ffffff',
      })),
      ...[...model.enumerations.values()].map(({ name, literals }) => ({
        element: name,
        title: `enumeration ${name}`,
        lines: ['«enumeration»', name],
        compartments: [compartment([...literals.keys()])],
        fill: FILLS.value,
      })),
    ],
    links: [
      ...classes.flatMap(({ name, parents }) =>
        parents.map((parent): DiagramLink => ({ from: parent.name, to: name, start: { head: 'triangle' } })),
      ),
      ...associations.flatMap(linksOf),
    ],
  });
  return { sheets: sheet ? [sheet] : [], icons: {} };
}
