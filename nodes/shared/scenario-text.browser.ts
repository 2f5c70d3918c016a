import type { EditorNode } from './editor-kit.browser';

/** The first fault that a form can see in a typed scenario. The runtime's reader checks the rest. */
export function scenarioFault(node: EditorNode, text: string): string | undefined {
  if (text.trim() === '') return node._('error.emptyScenario');
  const index = text.split('\n').findIndex((line) => line.trim() !== '' && !hasTime(line));
  return index === -1 ? undefined : node._('error.scenarioLine', { line: index + 1 });
}

function hasTime(line: string): boolean {
  try {
    return ['number', 'string'].includes(typeof (JSON.parse(line) as { time?: unknown }).time);
  } catch {
    return false;
  }
}
