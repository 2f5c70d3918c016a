import { RED } from '../../shared/editor/editor-kit.browser';
import { request } from '../base/request.browser';
import type { Section } from '../base/shell.browser';
import { button, element, say } from '../base/widgets.browser';
import type { Explanation, LiveNews, ProbeRow } from './protocol';
import { revealProbe, violationView } from './violation.browser';

const POLL_MS = 1000;
const RETRY_MS = 10_000;

export const liveSection = (): Section => ({
  id: 'live',
  title: say('live.title'),
  mount: (body, summary) => void new LivePanel(body, summary).follow(),
});

class LivePanel {
  private readonly hint = element('p', 'hint');
  private readonly probes = element('div', 'probes');
  private readonly list = element('div', 'violations');
  private readonly newer = button({
    label: say('live.newer'),
    icon: 'arrow-up',
    onClick: () => this.showViolations(true),
  });
  private readonly clear = button({
    label: say('live.clear'),
    icon: 'trash',
    writes: true,
    onClick: () => this.forget(),
  });
  private readonly unlisted = element('p', 'hint');
  private readonly probeViews = new Map<string, JQuery>();
  private readonly shown = new Map<number, JQuery>();
  private kept: Explanation[] = [];
  private after = 0;
  private requests = 0;

  constructor(
    body: JQuery,
    private readonly summary: JQuery,
  ) {
    body.append(
      this.hint,
      this.probes,
      element('div', 'toolbar').append(this.newer, this.clear),
      this.list,
      this.unlisted,
    );
    this.showViolations();
  }

  /** Asks only while the section can be seen, and the flows have or had a probe. */
  async follow(): Promise<never> {
    for (let pause = POLL_MS; ; pause = POLL_MS) {
      if (!document.hidden && this.summary.closest('summary').is(':visible')) {
        const hasProbes =
          RED.nodes.filterNodes({ type: 'shakedown-probe' }).length +
            this.probeViews.size +
            this.kept.length >
          0;
        if (!RED.user.hasPermission('shakedown.read')) this.tell('live.forbidden');
        else if (!hasProbes) this.tell('live.none');
        else
          pause = await this.update().then(
            () => POLL_MS,
            () => (this.tell('live.unanswered'), RETRY_MS),
          );
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  private tell(key?: string): void {
    this.hint.text(key ? say(key) : '').toggle(key !== undefined);
  }

  private async update(): Promise<void> {
    const asked = ++this.requests;
    const { probes, total, kept, added } = await request<LiveNews>('get', 'live', { after: this.after });
    if (asked !== this.requests) return;
    this.after = added.at(-1)?.id ?? this.after;
    this.kept = [...this.kept, ...added].filter(({ id }) => kept.includes(id));
    this.summary.text(probes.length + total > 0 ? say('live.violations', { count: total }) : '');
    this.summary.toggleClass('shakedown-violated', total > 0);
    this.unlisted.text(say('live.unlisted', { count: total - kept.length })).toggle(total > kept.length);
    this.tell(probes.length > 0 ? undefined : 'live.none');
    this.showProbes(probes);
    this.showViolations();
  }

  /** Rows are changed in place, so that a click or the focus outlasts an update. */
  private showProbes(probes: ProbeRow[]): void {
    const gone = new Set(this.probeViews.keys());
    for (const { id, node, name, status } of probes) {
      if (!gone.delete(id)) {
        const made = element('button', 'probe').attr({ type: 'button', title: say('live.jump') });
        made.append($('<i>'), $('<b>'), $('<span>')).on('click', () => revealProbe(node));
        this.probeViews.set(id, made.appendTo(this.probes));
      }
      const view = this.probeViews.get(id) as JQuery;
      view.attr({ 'data-fill': status.fill, 'data-shape': status.shape });
      view.children('b').text(name);
      view.children('span').text(String(status.text));
    }
    for (const id of gone) {
      this.probeViews.get(id)?.remove();
      this.probeViews.delete(id);
    }
  }

  /** The list stands still while an explanation is being read, unless the user asks. */
  private showViolations(asked = false): void {
    if (asked || this.list.children('[open]').length === 0) {
      for (const [id, view] of this.shown) {
        if (this.kept.some((explanation) => explanation.id === id)) continue;
        view.remove();
        this.shown.delete(id);
      }
      for (const explanation of this.unshown)
        this.shown.set(explanation.id, violationView(explanation).prependTo(this.list));
    }
    this.newer.toggle(this.unshown.length > 0);
    this.clear.toggle(this.shown.size > 0);
  }

  private get unshown(): Explanation[] {
    return this.kept.filter(({ id }) => !this.shown.has(id));
  }

  private async forget(): Promise<void> {
    await request('post', 'live/clear');
    await this.update();
    this.showViolations(true);
  }
}
