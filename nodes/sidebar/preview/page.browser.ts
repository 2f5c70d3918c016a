import { RED } from '../../shared/editor/editor-kit.browser';
import { drawnNode } from '../base/nodes.browser';
import { request } from '../base/request.browser';
import { closePages, openPage } from '../base/shell.browser';
import { flowNow } from '../base/undeployed.browser';
import {
  busyHint,
  button,
  element,
  failureNotice,
  link,
  notice,
  prose,
  revealNode,
  say,
  sentence,
} from '../base/widgets.browser';
import { nearName } from '../replay/canvas.browser';
import { openReplayPage } from '../replay/panel.browser';
import type { Preview, PreviewItem } from './protocol';

const NOTICES = { same: 'success', 'none found': 'info', differs: 'warning' } as const;
const EDITS = ['nodes', 'links'].flatMap((what) =>
  ['add', 'change', 'remove'].map((how) => `${what}:${how}`),
);

function itemOf({ node, place, words, scenario }: PreviewItem, flows: object[]): JQuery {
  const name = drawnNode(node)
    ? link(nearName(place), () => revealNode(node))
    : $('<span>').text(nearName(place));
  const replay = (): void =>
    openReplayPage({
      title: say('replay.of', { scenario: nearName(place) }),
      ask: (around, signal) => request('post', 'preview/replay', { flows, scenario, around }, signal),
    });
  const control =
    scenario === undefined
      ? $()
      : button({ label: say('replay.title'), icon: 'film', writes: true, onClick: replay });
  return element('li', 'preview-item').append(
    element('div', 'toolbar').append($('<b>').append(name), element('span', 'spacer'), control),
    element('p', 'text').append(prose(words.replace(/^./, (letter) => letter.toUpperCase()))),
  );
}

function resultOf(
  { verdict, headline, groups, sections, effort, warnings }: Preview,
  flows: object[],
): JQuery[] {
  return [
    notice(NOTICES[verdict], headline).attr('role', 'status'),
    ...groups.flatMap(({ cause, items }) => [
      element('p', 'preview-cause').append(prose(cause)),
      element('ul', 'preview-list').append(items.map((item) => itemOf(item, flows))),
    ]),
    ...sections.flatMap(({ heading, lines }) => [
      element('h4', 'subheading', heading),
      element('ul', 'preview-list').append(lines.map((line) => $('<li>').append(prose(line)))),
    ]),
    ...[effort ?? [], warnings.map(sentence)].flat().map((text) => element('p', 'hint', text)),
  ];
}

export function openPreview(): void {
  const stage = element('div', 'preview');
  const outdated = notice('info', say('preview.outdated')).hide();
  let waiting = new AbortController();

  const load = async (): Promise<void> => {
    waiting.abort();
    const { signal } = (waiting = new AbortController());
    const flows = flowNow();
    outdated.hide();
    stage.empty().append(busyHint(say('preview.running')));
    const again = element('div', 'toolbar').append(
      button({ label: say('preview.again'), icon: 'refresh', onClick: () => void load() }),
    );
    try {
      const shown = resultOf(await request<Preview>('post', 'preview', { flows }, signal), flows);
      stage.empty().append(shown, again);
    } catch (error) {
      if (!signal.aborted) stage.empty().append(failureNotice(error), again);
    }
  };

  const onEdit = (): void => void outdated.show();
  // After a deploy, the canvas is what runs.
  const listeners = [
    ['deploy', () => setTimeout(closePages)] as const,
    ...EDITS.map((event) => [event, onEdit] as const),
  ];
  for (const [event, listener] of listeners) RED.events.on(event, listener);
  openPage({
    title: say('preview.start'),
    body: $('<div>').append(outdated, stage),
    onClose() {
      for (const [event, listener] of listeners) RED.events.off(event, listener);
      waiting.abort();
    },
  });
  void load();
}
