import { compileAggregate } from '../../../../lib/subjects/epl/aggregates';
import { compileExpression } from '../../../../lib/subjects/epl/expressions';
import { eventReader, EventTypes } from '../../../../lib/subjects/epl/schemas';
import { parseModule } from '../../../../lib/subjects/epl/syntax/parse';

/** The type `E` of these schemas, or one with no schema. */
export function typeOf(schemas = '') {
  const types = new EventTypes(schemas === '');
  for (const statement of schemas ? parseModule(schemas).statements : []) {
    if (statement.kind === 'schema') types.declare(statement);
  }
  return types.eventType({ text: 'E', start: 0, end: 0 });
}

/** An expression over events of type `E`, with what it has warned of. */
export function expressionOn(text, schemas = '') {
  const event = typeOf(schemas);
  const warnings = [];
  const scope = {
    slots: [{ slot: 0, names: ['E'], type: { kind: 'event' as const, event }, implicit: true }],
    environment: {
      now: () => 0,
      variable: () => undefined,
      typeNamed: () => undefined,
      warn: (warning) => warnings.push(warning),
    },
  };
  const [statement] = parseModule(`select ${text} from E`).statements;
  const { expression } = statement.kind === 'select' && statement.select.columns[0];
  const read = eventReader(event);
  const aggregate = compileAggregate(expression, scope, { removes: true });
  const compiled = aggregate ? undefined : compileExpression(expression, scope);
  return {
    warnings,
    on: (data) => compiled.evaluate([read(data)]),
    /** The aggregate after each event, in a window of this length. */
    over(events, length = Infinity) {
      const state = aggregate.create();
      const frames = events.map((data) => [read(data)]);
      return frames.map((frame, index) => {
        state.enter(frame);
        if (index >= length) state.leave(frames[index - length]);
        return state.value();
      });
    },
  };
}
