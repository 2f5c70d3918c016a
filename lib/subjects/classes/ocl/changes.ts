// The statements of SOIL that create, link and destroy objects.
import { suggestion } from '../../../base/text/suggestion';
import { RunError, TextError } from '../faults';
import { isComputed, type Association, type End } from '../model/elements';
import { elementOf, STRING, typeName, VOID } from '../model/types';
import { createObject, deleteLink, insertLink, type Joint } from '../state/edits';
import type { Expression, ExpressionOf, Name, Participant, Statement } from '../syntax/tree';
import { compileAs, compileMetered, meteredAs } from './compile';
import type { Execute, Frame } from './frame';
import type { Code, Scope } from './scope';
import { flattened, Instance } from './values';

export function compileCreation(node: ExpressionOf<'new'>, scope: Scope): Code {
  const type = scope.classNamed(node.type);
  if (type.node.isData)
    throw new TextError(`${type.name} is a data type; write ${type.name}(…) with no "new"`, node.type);
  if (type.node.isAbstract)
    throw new TextError(`the class ${type.name} is abstract`, node.type, 'Incorrect Generalization');
  const { association } = type;
  if (Boolean(association) !== Boolean(node.between)) {
    const reason = association
      ? 'is an association class; add "between (…, …)"'
      : 'is not an association class';
    throw new TextError(`${type.name} ${reason}`, node.type, 'Incorrect Association');
  }
  const name = node.name && compileAs(STRING, node.name, scope, "an object's name");
  const joint = association && compileJoint(association, node.between ?? [], node.type, scope);
  return {
    type,
    evaluate: (frame) =>
      createObject(frame.system, type, (name?.(frame) as string | null) ?? undefined, joint?.(frame)),
  };
}

export function compileLinking(node: Extract<Statement, { association: Name }>, scope: Scope): Execute {
  const { associations } = scope.model;
  const name = node.association;
  const association = associations.get(name.text);
  if (!association) {
    const hint = suggestion(name.text, associations.keys());
    throw new TextError(`there is no association "${name.text}"${hint}`, name, 'Missing Association');
  }
  if (isComputed(association))
    throw new TextError(`the links of ${name.text} are derived`, name, 'Incorrect Association');
  if (association.linkClass) scope.classNamed(name);
  const joint = compileJoint(association, node.between, name, scope);
  const change = node.kind === 'insert' ? insertLink : deleteLink;
  return (frame) => change(frame.system, joint(frame));
}

function compileJoint(
  association: Association,
  between: Participant[],
  at: Name,
  scope: Scope,
): (frame: Frame) => Joint {
  const { ends, name } = association;
  scope.setting.refer({ ...at }, association);
  if (between.length !== ends.length)
    throw new TextError(
      `${name} joins ${ends.length} objects, not ${between.length}`,
      at,
      'Incorrect Association',
    );
  const participants = between.map(({ object, qualifiers }, index) => {
    const end = ends[index] as End;
    if (qualifiers.length !== end.qualifiers.length)
      throw new TextError(
        `"${end.role}" of ${name} takes ${end.qualifiers.length} qualifier values`,
        object,
        'Incorrect Association',
      );
    return {
      end,
      object: meteredAs(end.type, object, scope, `"${end.role}" of ${name}`, 'Incorrect Association'),
      qualifiers: end.qualifiers.map((wanted, place) =>
        meteredAs(wanted.type, qualifiers[place] as Expression, scope, `the qualifier "${wanted.name}"`),
      ),
    };
  });
  return (frame) => ({
    association,
    objects: participants.map(({ end, object }) => {
      const value = object(frame);
      if (value instanceof Instance && value.alive) return value;
      throw new RunError(`the object for "${end.role}" of ${name} is undefined`);
    }),
    qualifiers: participants.map(({ qualifiers }) => qualifiers.map((value) => value(frame))),
  });
}

export function compileDestruction(objects: Expression[], scope: Scope): Execute {
  const codes = objects.map((object) => {
    const code = compileMetered(object, scope);
    const type = elementOf(code.type);
    if (type === VOID || (type.kind === 'class' && !type.node.isData)) return code.evaluate;
    throw new TextError(`only objects can be destroyed, not ${typeName(code.type)}`, object);
  });
  return (frame) => {
    for (const object of flattened(codes.map((evaluate) => evaluate(frame)))) {
      if (!(object instanceof Instance)) throw new RunError('the object to destroy is undefined');
      frame.system.destroy(object);
    }
  };
}
