import { phrase, type Excerpt } from '../../analysis/mutations/excerpt';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { Mutate } from '../../settings/mutator';
import { isWired } from '../node-type';

/** The output properties whose values the user wrote. Those with `$outputData` are the editor's defaults. */
export function outputLines(node: FlowNode, mutate: Mutate): Excerpt[] {
  return objectsIn(node.outputProperties).flatMap((output, index) => {
    const isWritten =
      /^(str|num|bool|json|jsonata)$/.test(textIn(output.valueType)) &&
      !/^$|^\$outputData/.test(textIn(output.value));
    if (!isWritten || (output.propertyType === 'msg' && !isWired(node) && !isWired(node, 1))) return [];
    const value = mutate('HomeData').input('value', 'valueType', output, ['outputProperties', index]);
    return phrase(`${textIn(output.propertyType)}.${textIn(output.property)} =`, value);
  });
}
