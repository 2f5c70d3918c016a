import type { Source } from '../../../base/input/files';
import { TextError } from '../faults';
import { parseModel } from '../syntax/parse';
import { declare, type Attempt } from './declare';
import { Definer } from './define';
import type { Model } from './elements';

const MOST_FAULTS = 100;

/** Throws an InputError at the first fault in the text. */
export function loadModel(source: Source): Model {
  const { model, faults } = checkModel(source);
  const [first] = faults.toSorted((one, other) => one.offset - other.offset);
  if (first) throw first.in(source);
  return model as Model;
}

/** With faults, the model is incomplete, and it is absent if the text does not parse. */
export function checkModel(source: Source): { model?: Model; faults: TextError[] } {
  const faults: TextError[] = [];
  const attempt: Attempt = (step) => {
    if (faults.length >= MOST_FAULTS) return;
    try {
      step();
    } catch (error) {
      if (error instanceof RangeError)
        faults.push(new TextError('this model is nested too deeply', { start: 0 }));
      else if (error instanceof TextError) faults.push(error);
      else throw error;
    }
  };
  let model: Model | undefined;
  attempt(() => {
    const tree = parseModel(source.text);
    if (tree.imports[0])
      throw new TextError('only a model in a file can import; copy here what you need', tree.imports[0]);
    model = {
      name: tree.name.text,
      source,
      tree,
      enumerations: new Map(),
      classes: new Map(),
      associations: new Map(),
      invariants: [],
      constraints: [],
      sites: new Map(),
      types: new Map(),
      references: new Map(),
    };
    declare(model, attempt);
    if (faults.length === 0) new Definer(model, attempt).defineAll();
  });
  return { model, faults };
}
