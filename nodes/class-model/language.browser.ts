import type { Language } from '../shared/editor/code-editor.browser';

const KEYWORDS = `abstract aggregation and association associationclass attributes begin between class composition
  constraints context create dataType declare delete derive derived destroy div do else end endif enum false for from if
  implies in init insert into inv let model new not null operations or ordered post pre private protected public
  qualifier result role self set then true while xor`;

/** USE's models, and its scripts. */
export const USE: Language = {
  id: 'shakedown-use',
  lineComment: '--',
  keywords: KEYWORDS.split(/\s+/),
  rules: [
    [/(?:--|\/\/).*/, 'comment'],
    [/\/\*/, 'comment', '@comment'],
    [/'(?:[^'\\]|\\.)*'?/, 'string'],
    [/\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/, 'number'],
    [/(?:\.|->)[a-zA-Z_]\w*/, 'identifier'],
    [/[A-Z]\w*|[#@]\w+/, 'type'],
    [/[a-z_]\w*/, { cases: { '@keywords': 'keyword', '@default': 'identifier' } }],
  ],
};
