import { reportFailure, routeOf, type EditorNode } from '../shared/editor/editor-kit.browser';

// Fetched and not linked to, because only the editor's own requests carry the user's token.
export function openReport(node: EditorNode): void {
  const open = (html: string): void =>
    void window.open(URL.createObjectURL(new Blob([html], { type: 'text/html' })));
  $.ajax({ url: routeOf(node, 'report'), success: open, error: reportFailure });
}
