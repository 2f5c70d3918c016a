import type { Expression } from '../../syntax/expression-tree';
import type { View } from '../../syntax/statement-tree';
import { nudged, periodOf, sizeOf, windowName } from './numbers';
import { between, replace, type Operator } from './operator';

function resizing(lengthOf: (view: View) => Expression | undefined): Operator {
  return ({ views }, text) =>
    views.flatMap((view) => lengthOf(view) ?? []).flatMap((length) => nudged(length, text));
}

/** Turns each of these windows into its batch form, and each batch form back. */
function toggling(...ordinary: string[]): Operator {
  return function* ({ views }) {
    for (const view of views) {
      const name = windowName(view);
      const plain = name.replace(/_batch$/, '');
      const [length, last] = [sizeOf(view) ?? periodOf(view), view.args.at(-1)];
      if (!ordinary.includes(plain) || !length || !last) continue;
      const edits = [replace(view.name, name === plain ? `${name}_batch` : plain)];
      // Only a batch takes a reference point and flow control.
      if (last !== length) edits.push(replace(between(length.end, last.end), ''));
      yield { site: view, edits };
    }
  };
}

export const WLM = resizing(sizeOf);
export const WTM = resizing(periodOf);
export const WBL = toggling('length');
export const WBT = toggling('time', 'ext_timed');
