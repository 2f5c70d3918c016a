import type { Message } from '../../../runtime/internals';
import { fieldsOf, type Scope } from '../kind';
import { renderTemplate } from '../template';

/** A scope with the entities' states. A live node has them in the `homeassistant` global. */
export interface HomeScope extends Scope {
  states?: Record<string, unknown>;
}

/** What an expression or an output property can refer to: `entity`, `prevEntity`, `eventData` and so on. */
export type Facts = Message & { message?: Message };

function statesIn({ node, states }: HomeScope): Message {
  if (states) return states;
  const [server] = Object.values(fieldsOf(node.context().global.get('homeassistant')));
  return fieldsOf(fieldsOf(server).states);
}

export function valueAt(object: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => fieldsOf(value)[key], object);
}

export function render(template: string, msg: Message, scope: HomeScope, altTags = false): string {
  return renderTemplate(template, msg, scope, {
    tags: altTags ? ['<%', '%>'] : undefined,
    otherwise(name) {
      const [, id, path = 'state'] = /^(?:states|entity)\.(\w+\.\w+)(?:\.(.+))?/.exec(name) ?? [];
      return id && valueAt(statesIn(scope)[id], path);
    },
  });
}

/** The package's JSONata functions that `evaluate` lacks. */
export const MISSING_FUNCTIONS =
  /\$(areas|areaDevices|areaEntities|device|deviceEntities|sampleSize|randomNumber)\(/;

export function evaluate(
  source: string,
  { message = {}, ...facts }: Facts,
  scope: HomeScope,
): Promise<unknown> {
  const expression = scope.util.prepareJSONataExpression(source, scope.node);
  expression.assign('entity', () => facts.entity);
  expression.assign('prevEntity', () => facts.prevEntity);
  expression.assign('entities', (id?: string) => (id ? statesIn(scope)[id] : statesIn(scope)));
  expression.assign('outputData', (name?: string) => (name ? facts[name] : facts));
  return new Promise((resolve, reject) => {
    scope.util.evaluateJSONataExpression(expression, message, (error: unknown, value: unknown) =>
      error ? reject(error) : resolve(value),
    );
  });
}
