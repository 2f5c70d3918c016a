import { codeOf } from '../expressions/inline';
import type { Frame } from '../expressions/scope';
import { type Code, generate, js } from '../values/code';
import { appended, NONE } from '../values/lists';

/** Gives the items that pass. `frame` declares that of an `item`, and may use `other` too. */
export function filterOf<Item, Given extends [unknown?] = []>(
  where: (frame: Frame) => boolean,
  frame: Code,
): (items: readonly Item[], ...other: Given) => readonly Item[] {
  return generate(
    js`items, other`,
    js`let passed = ${NONE};
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      ${frame}
      if (${codeOf(where)}) passed = items.length === 1 ? items : ${appended}(passed, item);
    }
    return passed;`,
  );
}
