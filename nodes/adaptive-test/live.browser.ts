// The form's Live tab: a deployed test's plot, bounds and history.
import { historyTable, plot } from '../../lib/adaptive/report/plot';
import { describeBounds } from '../../lib/adaptive/report/wording';
import { actionButton, RED, routeOf, type EditorNode } from '../shared/editor/editor-kit.browser';
import type { Report } from '../../app/node-logic/adaptive-test/settings';

const REFRESH_MS = 1000;
const SHOWN_CHANGES = 100;

const part = (name: string): JQuery => $(`#shakedown-adaptive-${name}`);

function timeLabel(time: number): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? date.toLocaleTimeString() : date.toLocaleString();
}

export class LivePanel {
  private timer?: number;
  private request?: JQuery.jqXHR;
  private last = '';

  constructor(private readonly node: EditorNode) {
    for (const action of ['freeze', 'thaw']) actionButton(`#shakedown-adaptive-${action}`, node, action);
    part('reset').on('click', (event) => this.confirmReset(event));
    actionButton('#shakedown-adaptive-reset', node, 'reset');
    part('picker').on('change', () => this.start());
  }

  start(): void {
    this.stop();
    const data = { test: part('picker').val() ?? undefined };
    this.request = $.getJSON(routeOf(this.node, 'report'), data)
      .done((report: Report) => {
        this.show(report);
        this.timer = window.setTimeout(() => this.start(), REFRESH_MS);
      })
      .fail(({ status }, cause) => {
        if (cause !== 'abort')
          this.say(
            [404, 409].includes(status) ? this.node._('live.notDeployed') : this.node._('live.unreachable'),
          );
      });
  }

  stop(): void {
    clearTimeout(this.timer);
    this.request?.abort();
  }

  /** Shows this text and nothing else. */
  say(text: string): void {
    this.last = '';
    part('live').children().hide();
    part('summary').text(text).show();
  }

  /** A reset throws away what may have taken seasons to learn, so a first click only asks. */
  private confirmReset(event: JQuery.ClickEvent): void {
    // The answer clicks again from code, which has no original event.
    if (!event.originalEvent) return;
    event.stopImmediatePropagation();
    const answer = (confirmed: boolean) => (): void => {
      question.close();
      if (confirmed) part('reset').trigger('click');
    };
    const question = RED.notify(this.node._('live.confirmReset'), {
      modal: true,
      fixed: true,
      type: 'warning',
      buttons: [
        { text: this.node._('label.cancel'), click: answer(false) },
        { text: this.node._('label.reset'), class: 'primary', click: answer(true) },
      ],
    }) as unknown as { close(): void };
  }

  private show(report: Report): void {
    // Drawing the same again would take away a tooltip or a selection.
    if (this.last === JSON.stringify(report)) return;
    this.last = JSON.stringify(report);
    const { frozen, persistent, shown } = report;
    part('live').children().show();
    this.list(report);
    part('freeze').toggle(!frozen);
    part('thaw').toggle(frozen);
    part('volatile').toggle(!persistent);
    part('summary').text(this.node._('live.since') + ` ${shown.summary}.`);
    part('plot').html(shown.points.length > 0 ? plot(shown, shown.points, timeLabel).markup : '');
    const contexts = shown.contexts.length > 0 ? shown.contexts : [{ context: '', bounds: shown.written }];
    const bounds = contexts.map(
      ({ context, bounds }) => describeBounds(bounds) + (context && ` (${context})`),
    );
    part('bounds').text(
      `${frozen ? this.node._('live.frozenAt') : this.node._('live.inForce')} ${bounds.join('; ')}.`,
    );
    const changes = shown.history.slice(-SHOWN_CHANGES);
    part('history').html(changes.length > 0 ? historyTable(changes, timeLabel).markup : '');
  }

  /** Keeps the options themselves, since replacing them would close an open list. */
  private list({ tests, shown }: Report): void {
    const picker = part('picker');
    if (picker.children().length !== tests.length) picker.empty().append(tests.map(() => $('<option>')));
    tests.forEach(({ name, faults }, at) => {
      const label = faults > 0 ? `${name} (${this.node._('status.faults', { faults })})` : name;
      const option = picker.children().eq(at).val(name);
      if (option.text() !== label) option.text(label);
    });
    if (picker.val() !== shown.name) picker.val(shown.name);
  }
}
