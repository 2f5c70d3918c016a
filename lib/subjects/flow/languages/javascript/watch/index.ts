import type { Mutant } from '../../../../../kernel/subject/mutant';
import { splicesOf } from '../../../model/edits';
import { textIn } from '../../../model/flow-map';
import type { FlowNode } from '../../../model/flow-node';
import { instrument, type Marks } from '../instrument';
import { syntaxOf } from '../syntax';
import { CodeSites, type CodeSite } from './sites';

/** Code that may give names, built-ins or a pattern's last match a meaning that terms do not know. */
const BENDS_THE_LANGUAGE =
  /(String|Number|Boolean|Array)\.prototype|Object\.prototype(?!\.(hasOwnProperty|toString)\.call)|RegExp[.[]|(?<![.\w])with\s*\(|\.stack\b/;

export interface CodeWatch {
  judged: string[];
  /** By setting: the code, with the calls that watch it. */
  code: Record<string, string>;
  /** Those calls in the message handler. */
  marks?: Marks;
}

/** `register` keeps a site, and gives the number that the code is to call it by. */
export function watchCode(
  node: FlowNode,
  mutants: Mutant[],
  register: (site: CodeSite) => number,
): CodeWatch {
  const watch: CodeWatch = { judged: [], code: {} };
  if (BENDS_THE_LANGUAGE.test(textIn(node.initialize) + textIn(node.func))) return watch;
  for (const field of ['func', 'initialize'] as const) {
    const own = splicesOf(mutants, field);
    const syntax = own.length > 0 ? syntaxOf(node, field) : undefined;
    if (!syntax) continue;
    const { judged, marks } = new CodeSites(syntax, own, register);
    if (field === 'func') watch.marks = marks;
    watch.judged = [...watch.judged, ...judged];
    watch.code[field] = instrument(syntax, field === 'func' ? node.id : undefined, marks);
  }
  return watch;
}
