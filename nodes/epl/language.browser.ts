import { KEYWORDS } from '../../lib/subjects/epl/syntax/words';
import type { Language } from '../shared/editor/code-editor.browser';

export const EPL: Language = {
  id: 'shakedown-epl',
  ignoreCase: true,
  lineComment: '//',
  keywords: [...KEYWORDS],
  rules: [
    [/\/\/.*/, 'comment'],
    [/\/\*/, 'comment', '@comment'],
    [/'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?/, 'string'],
    [/`[^`]*`?/, 'identifier'],
    // Annotations, windows, and observers such as timer:interval.
    [/[@#]\w+|(?:timer|win|std|ext):\w+/, 'type'],
    [/0x[\da-f]+|\d*\.?\d+(?:e[+-]?\d+)?[fdl]?/, 'number'],
    [/\.[a-z_$][\w$]*/, 'identifier'],
    [/every-distinct|retain-(?:union|intersection)|->/, 'keyword'],
    [/[a-z_$][\w$]*/, { cases: { '@keywords': 'keyword', '@default': 'identifier' } }],
  ],
};
