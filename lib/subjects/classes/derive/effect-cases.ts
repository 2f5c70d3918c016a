// The test cases that hold a model to what its events do, and to the types of its attributes and parameters.
import { type Classifier, type Model, type Operation, isOpen, storedIn } from '../model/elements';
import { BOOLEAN, INTEGER, REAL, STRING, type Type } from '../model/types';
import type { Instance } from '../ocl/values';
import { WRONG_TYPE } from '../run/expectations';
import type { Change } from '../state/system-state';
import type { Situation } from './situations';
import { anyValue, isSimple } from './situations/commands';
import { scriptFor, type PreparedState } from './situations/prepared-state';
import { statement, violation, type TestCase } from './test-case';
import { literal, refTo, type Writer } from './wording';

/** The nearest value that the type does not take. */
const MISFITS = new Map<Type, string>([
  [INTEGER, '0.5'],
  [REAL, "'0.5'"],
  [STRING, '1'],
  [BOOLEAN, '1'],
]);

function expressionsFor(changes: Change[]): string[] {
  return changes.flatMap((change) => {
    if (change.kind === 'other') return [];
    if ('link' in change) {
      const { association, objects } = change.link;
      const [first, second] = objects.map(refTo);
      return isSimple(association) && objects.every(({ alive }) => alive)
        ? `${first}.${association.ends[1]?.role}->includes(${second})`
        : [];
    }
    const { object } = change;
    if (change.kind !== 'set') return isOpen(object.type) ? `${object.type.name}.allInstances()->size()` : [];
    const { field } = change;
    if (!('type' in field)) return `${refTo(object)}.oclInState(${String(object.values.get(field))})`;
    return object.alive && field.visibility === 'public' ? `${refTo(object)}.${field.name}` : [];
  });
}

export function effectCases(situations: Situation[], writer: Writer): TestCase[] {
  const done = new Set<string | Operation>();
  return situations.flatMap(({ prepared, next, isPlayed }): TestCase[] => {
    const operation = next && writer.operationOf(next);
    if (!next || !operation || isPlayed) return [];
    const identity = next.place ? next.name : operation;
    const response = done.has(identity)
      ? undefined
      : prepared.respondTo((run) => {
          run(writer.command(next));
          return [...expressionsFor(prepared.system.journal), ...writer.outcomeOf(next)];
        });
    if (!response || response.refused.length > 0) return [];
    done.add(identity);
    const cases: TestCase[] = [
      {
        title: `${next.name} has its effects`,
        kind: 'effects',
        purpose: [`What "${next.name}" does.`],
        ...scriptFor(prepared, response, response.values.keys()),
      },
    ];
    const misfits = next.fields.flatMap((field) => {
      const ocl = MISFITS.get(operation.parameters.find(({ name }) => name === field.name)?.type as Type);
      return ocl ? writer.command(next, { values: { [field.name]: { ocl } } }) : [];
    });
    return done.size === done.add(operation).size && identity !== operation
      ? cases
      : [...cases, ...typeCase(`${operation.owner.name}::${operation.name}`, prepared, misfits)];
  });
}

/** Each command is refused whole, so one case can hold them all. */
function typeCase(name: string, { fixture, broken }: PreparedState, commands: string[]): TestCase[] {
  if (commands.length === 0) return [];
  const test = [
    ...commands.flatMap((command) => [violation([WRONG_TYPE]), statement(command)]),
    ...(broken.length > 0 ? [violation(broken), 'check'] : []),
  ];
  return [
    {
      title: `${name} refuses other types`,
      kind: 'type',
      source: 'model',
      isNegative: true,
      purpose: [`${name} refuses values of other types.`],
      fixture,
      test,
    },
  ];
}

/** For each class: what its objects are kinds of, and that each attribute can be given a value of its type and of no other. */
export function classCases({ classes }: Model, situations: Situation[]): TestCase[] {
  return [...classes.values()].filter(isOpen).flatMap((type) => {
    const isOwn = (object: Instance): boolean => object.type === type;
    const prepared = situations.find((situation) => situation.prepared.objects.some(isOwn))?.prepared;
    const object = prepared?.objects.find(isOwn);
    return prepared && object ? ofClass(type, object, prepared) : [];
  });
}

function ofClass(type: Classifier, object: Instance, prepared: PreparedState): TestCase[] {
  const ref = refTo(object);
  const { system } = prepared;
  const kinds = [...type.lineage].filter(isOpen).map(({ name }) => `${ref}.oclIsKindOf(${name})`);
  const assignments = storedIn(type).map(
    (attribute) =>
      `${ref}.${attribute.name} := ${literal(system.get(object, attribute) ?? anyValue(attribute.type, system), attribute.type)}`,
  );
  const response = prepared.respondTo((run) => (assignments.forEach(run), kinds));
  const script =
    response &&
    scriptFor(
      prepared,
      response,
      [...response.values.keys()].filter((expression) => expression.startsWith(`${ref}.`)),
    );
  // What an object is comes first: without its generalisation, it lacks attributes too.
  const isKind = (line: string): boolean => line.includes('.oclIsKindOf(');
  const test = script && [...script.test.filter(isKind), ...script.test.filter((line) => !isKind(line))];
  const misfits = storedIn(type).flatMap(({ name, type: held }) =>
    MISFITS.has(held) ? `${ref}.${name} := ${MISFITS.get(held)}` : [],
  );
  const purpose = [`What a ${type.name} is, and what it holds.`];
  return [
    ...(script && test
      ? [{ title: `${type.name} has its attributes`, kind: 'effects' as const, purpose, ...script, test }]
      : []),
    ...typeCase(type.name, prepared, misfits),
  ];
}
