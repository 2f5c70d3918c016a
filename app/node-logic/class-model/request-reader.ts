import type { Node, NodeAPI } from 'node-red';
import type { Request } from '../../../lib/subjects/classes/run/requests';
import { toTagged } from '../../../lib/base/events/tagged';
import { InputError } from '../../../lib/base/input/input-error';
import { parseExactJson, type Json } from '../../../lib/base/input/json';
import type { Message } from '../shared/define-node';
import { typedInput } from '../shared/typed-input';
import type { ClassModelSettings } from './settings';

/** MQTT brings JSON as text or bytes. */
function valuesOf(given: unknown): Json | undefined {
  const value = Buffer.isBuffer(given) ? given.toString() : given;
  if (typeof value !== 'string' || !/^\s*\{/.test(value))
    return value === undefined ? undefined : toTagged(value);
  try {
    return parseExactJson(value, 'msg.payload');
  } catch {
    return value;
  }
}

/** Reads from a message which operation it asks for, on which object, and with what. */
export function requestReader(
  RED: NodeAPI,
  node: Node,
  settings: ClassModelSettings,
): (msg: Message) => Promise<Request> {
  const operationIn = typedInput(RED, node, settings.operation, settings.operationType);
  const objectIn = typedInput(RED, node, settings.object, settings.objectType);
  const valuesIn = typedInput(RED, node, settings.property, settings.propertyType);
  const describe = (value: string, type: string): string => (type === 'msg' ? `msg.${value}` : 'its setting');
  return async (msg) => {
    const [operation, object, values] = await Promise.all([operationIn(msg), objectIn(msg), valuesIn(msg)]);
    if (typeof operation !== 'string' || operation.trim() === '')
      throw new InputError(
        `${describe(settings.operation, settings.operationType)} must name an operation, such as "Bin.set"`,
      );
    if (settings.objectType !== 'none' && typeof object !== 'string' && typeof object !== 'number')
      throw new InputError(`${describe(settings.object, settings.objectType)} must name an object`);
    return {
      operation,
      object: object as Json | undefined,
      values: valuesOf(values),
      createsMissing: settings.createMissing === true,
    };
  };
}
