// The part of the form that is about a service: whether it checks what is typed here, and how to hand that over.
import { showFindings } from '../shared/editor/checker.browser';
import type { EditorNode } from '../shared/editor/editor-kit.browser';
import { afterTyping, postJson } from '../shared/editor/open-form.browser';
import type { Rule } from './rules.browser';

export type Typed = { rules: Rule[] } | { specification: string };

const VERDICT = '#shakedown-monitor-service';

export function showService(node: EditorNode<{ url: string }>, typed: () => Typed): void {
  const urlInput = $('#node-config-input-url');
  let request: JQuery.jqXHR | undefined;
  const show = ({ isKnown, difference }: { isKnown?: boolean; difference?: string }): void => {
    if (!isKnown) $(VERDICT).text(node._('service.unknown')).css('color', '');
    else if (!difference) showFindings(VERDICT, node._('service.same'), 'success');
    else showFindings(VERDICT, `${difference.replace(/^t/, 'T')}.`, 'error');
  };
  const compare = (): void => {
    const url = String(urlInput.val()).trim();
    const page = /^https?:/i.test(url) && URL.canParse(url) ? new URL(url) : undefined;
    $('#shakedown-monitor-page')
      .attr(
        'href',
        page ? page.origin + page.pathname.replace(/\/(specifications|sessions|check-event).*/, '') : null,
      )
      .toggle(page !== undefined);
    request?.abort();
    // Only the deployed node talks to a service.
    if (url !== node.url?.trim()) return show({});
    request = postJson('shakedown/monitor/compare', { id: node.id, ...typed() }, { success: show });
  };
  $('#shakedown-monitor-download').on('click', () => {
    const content = typed();
    const [download, text] =
      'rules' in content
        ? ['rules.json', JSON.stringify(content, null, 2)]
        : ['rules.rml', content.specification];
    const href = URL.createObjectURL(new Blob([`${text.trimEnd()}\n`]));
    Object.assign(document.createElement('a'), { href, download }).click();
    URL.revokeObjectURL(href);
  });
  const compareSoon = afterTyping(compare);
  compareSoon();
  urlInput.closest('form').on('input change click keyup', compareSoon);
}
