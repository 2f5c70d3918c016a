// The operators on associations: WAS1, WAS2, WAS3 and MAS.
import { quote } from '../../../base/text/splice';
import {
  multiplicityText,
  pointOf,
  type Association,
  type End,
  type Model,
  mentionOf,
} from '../model/elements';
import { insert, remove, replace, textAt, type Edit, editMaker } from './edit';
import { compositionIsIdle } from './equivalence';

/** The paper's three, for the first end and the last. */
const MULTIPLICITIES = [
  ['*', '*'],
  ['0..1', '0..1'],
  ['*', '0..1'],
] as const;

export const associationEdits = (model: Model): Edit[] =>
  [...model.associations.values()].flatMap((each) => editsOf(each, model));

function editsOf(association: Association, model: Model): Edit[] {
  const { text } = model.source;
  const { name, node, ends, whole } = association;
  const [first, last] = [ends[0] as End, ends.at(-1) as End];
  const reachedBy = [mentionOf(association), pointOf(association), ...ends.map(({ type }) => pointOf(type))];
  const edit = editMaker({ element: name, name, at: node, reachedBy });

  const swapped = [
    replace(first.node, textAt(text, last.node)),
    replace(last.node, textAt(text, first.node)),
  ];
  const edits = [edit('WAS1', `the ends ${first.role} and ${last.role} changed places`, ...swapped)];
  if (ends.length === 2 && (node.kind === 'association' || !whole)) {
    const other = whole === 'composition' ? 'association' : 'composition';
    const splice =
      node.kind === 'association'
        ? replace(node.keyword, other)
        : insert(node.end - 'end'.length, `${other} `);
    const description = `the ${whole ?? 'association'} became ${other === 'association' ? 'an' : 'a'} ${other}`;
    edits.push({ ...edit('WAS2', description, splice), equivalent: compositionIsIdle(association, model) });
  }
  const present = `${multiplicityText(first)} to ${multiplicityText(last)}`;
  for (const [one, other] of MULTIPLICITIES) {
    const changed = `${one} to ${other}`;
    const splices = [replace(first.node.multiplicity, one), replace(last.node.multiplicity, other)];
    if (changed !== present)
      edits.push(edit('WAS3', `the multiplicities ${quote(present)} became ${quote(changed)}`, ...splices));
  }
  if (node.kind === 'association')
    edits.push(edit('MAS', `the association ${name} was deleted`, remove(text, node)));
  return edits;
}
