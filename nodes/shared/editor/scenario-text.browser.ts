import type { TextError, Language } from './code-editor.browser';
import type { EditorNode } from './editor-kit.browser';

/** Monaco's own JSON would take every line but the first for a mistake. */
export const JSON_LINES: Language = {
  id: 'shakedown-json-lines',
  rules: [
    [/"(?:[^"\\]|\\.)*"(?=\s*:)/, 'string.key.json'],
    [/"(?:[^"\\]|\\.)*"?/, 'string.value.json'],
    [/-?\d[\d.eE+-]*/, 'number'],
    [/true|false|null/, 'keyword'],
  ],
};

/** The first fault that a form can see in a typed scenario. The runtime's reader checks the rest. */
export function scenarioError(node: EditorNode, text: string): TextError | undefined {
  if (text.trim() === '') return { reason: node._('error.emptyScenario') };
  const line = text.split('\n').findIndex((each) => each.trim() !== '' && !hasTime(each)) + 1;
  return line ? { reason: node._('error.scenarioLine', { line }), line } : undefined;
}

function hasTime(line: string): boolean {
  try {
    return ['number', 'string'].includes(typeof (JSON.parse(line) as { time?: unknown }).time);
  } catch {
    return false;
  }
}
