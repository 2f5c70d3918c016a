import { RESERVED } from '../../lib/spec/syntax/tokens';
import type { Language } from '../shared/editor/code-editor.browser';

export const SPECIFICATION: Language = {
  id: 'shakedown-specification',
  lineComment: '//',
  // The parser knows the others by their place, so they stay free as names.
  keywords: [...RESERVED, 'within', 'quiet', 'any', 'none'],
  rules: [
    [/\/\/.*/, 'comment'],
    [/'(?:[^'\\]|\\.)*'?/, 'string'],
    [/\d[\w.]*/, 'number'],
    [/[A-Z]\w*/, 'type'],
    [/[a-z_]\w*/, { cases: { '@keywords': 'keyword', '@default': 'identifier' } }],
    [/\\\/|\/\\|>>/, 'keyword'],
  ],
};
