import type { NodeAPI } from 'node-red';
import { defineClassModel, load, TYPE } from '../../app/node-logic/class-model';
import { firstState } from '../../app/node-logic/class-model/objects';
import type { Findings } from '../../app/node-logic/class-model/settings';
import { classEngine } from '../../app/node-logic/shared/engines';
import type { Model } from '../../lib/subjects/classes/model/elements';
import { checkRoute, textErrorOf } from '../shared/admin';

export default function register(RED: NodeAPI): void {
  defineClassModel(RED);
  checkRoute(RED, TYPE, 'model', check);
}

/** Tells the form what is wrong with a model or its first state as they are typed, or what they hold. */
function check(text: string, { setup }: Record<string, unknown>): Findings {
  let model: Model | undefined;
  try {
    model = load(text);
    const operations = [...model.classes.values()].flatMap((type) =>
      [...type.operations.values()]
        .filter(({ owner, visibility }) => owner === type && visibility === 'public' && !type.node.isData)
        .map(({ name }) => `${type.name}.${name}`),
    );
    const objects = classEngine().LiveModel.start(
      model,
      firstState(typeof setup === 'string' ? setup : ''),
    ).objectCount;
    return { classes: model.classes.size, constraints: model.constraints.length, objects, operations };
  } catch (error) {
    return { error: { in: model ? 'setup' : 'model', ...textErrorOf(error) } };
  }
}
