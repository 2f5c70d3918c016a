import type { Source } from '../../base/input/files';
import { InputError, placed } from '../../base/input/input-error';
import { NO_REPEAT, type Block, type Definition } from '../definition';
import type { Behaviour } from '../shapes/behaviour';
import { BEHAVIOUR, readBehaviour } from './behaviours';
import { readXml, type Element } from './element';
import { FieldReader, MEMBERS } from './fields';

/** Gives the behaviour file that a field names, or throws an InputError that says why not. */
export type BehaviourFiles = (name: string) => Source;

/** Reads an IoT-TEG event type definition, in any of its three dialects. */
export function readEventType(source: Source, files?: BehaviourFiles): Definition {
  const root = readXml(source);
  if (root.name === BEHAVIOUR)
    root.fail('this is a behaviour file; name it in the "custom_behaviour" of a definition');
  if (root.name !== 'event_type' && root.name !== 'event')
    root.fail(`a definition starts with <event_type>, not <${root.name}>`);
  root.expect(['name'], ['block', BEHAVIOUR]);
  const name = root.required('name');

  const reader = new FieldReader(behaviourFinder(root, files));
  const names = new Set<string>();
  const blocks = root.children
    .filter((child) => child.name === 'block')
    .map((element) => {
      const block = readBlock(element, reader);
      if (names.has(block.name))
        element.refuse('name', 'is the name of an earlier block; rename one of them');
      names.add(block.name);
      return block;
    });
  if (blocks.length === 0)
    root.fail('a definition needs a <block>, such as <block name="feeds" repeat="100">');
  const { warnings } = reader;
  if (!blocks.some(({ kind }) => kind === 'events')) warnings.push(placed(NO_REPEAT, root.place()));
  return { name, file: source.name, blocks, warnings };
}

function readBlock(element: Element, reader: FieldReader): Block {
  element.expect(['name', 'repeat', 'value'], MEMBERS);
  const name = element.required('name');
  const count = element.whole('repeat', 0);
  const text = element.text('value');
  if (text !== undefined) {
    if (count !== undefined || element.children.length > 0)
      element.fail('a block with a "value" is that text alone, and takes no fields and no "repeat"', 'value');
    return { kind: 'text', name, text };
  }
  if (element.children.length === 0) element.fail('a block needs at least one <field>, or a "value"');
  const shape = reader.record(element.children);
  return count === undefined ? { kind: 'header', name, shape } : { kind: 'events', name, shape, count };
}

/** A behaviour in the definition stands in for the file of its name. */
function behaviourFinder(root: Element, files?: BehaviourFiles): (field: Element) => Behaviour {
  const inline = root.children.filter(({ name }) => name === BEHAVIOUR);
  const known = new Map(inline.map((element) => [element.required('name'), readBehaviour(element)]));
  return (field) => {
    const name = field.required('custom_behaviour');
    const behaviour = known.get(name) ?? readBehaviour(readXml(fileFor(field, name, files)));
    known.set(name, behaviour);
    return behaviour;
  };
}

function fileFor(field: Element, name: string, files?: BehaviourFiles): Source {
  if (!files)
    field.refuse(
      'custom_behaviour',
      `is a file, and none is read here; paste its <${BEHAVIOUR}> inside the field`,
    );
  try {
    return files(name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return field.refuse('custom_behaviour', `cannot be read: ${error.message}`);
  }
}
