import { ofTab, request } from '../base/request.browser';
import { currentTab, openPage } from '../base/shell.browser';
import { act, isIdle } from '../base/store.browser';
import {
  button,
  element,
  link,
  notice,
  prose,
  redraw,
  revealNode,
  say,
  sentence,
  textForm,
} from '../base/widgets.browser';
import { outlineNode } from '../campaign/canvas.browser';
import { openReplayPage } from '../replay/panel.browser';
import { openScenario } from '../scenarios/page.browser';
import { storyOf } from '../tests/story.browser';
import type { FindingView } from './protocol';
import { onScan, scanState } from './store.browser';
import { gradeIcon, gradeOf, messageOf, nearText } from './text.browser';

export function findingRow(finding: FindingView): JQuery {
  return element('button', 'row-main')
    .addClass('shakedown-bug-row')
    .attr({ type: 'button', 'data-grade': gradeOf(finding) })
    .append(gradeIcon(finding), messageOf(finding))
    .on('click', () => openFinding(finding));
}

/** Reveals the node at fault, and shows what goes wrong and what can be done about it. */
export function openFinding({ id, kind, nodes: [node] }: FindingView): void {
  const body = element('div', 'bug');
  const form = $('<div>');
  const stop = onScan(() => {
    const finding = scanState().scan?.findings.find((each) => each.id === id);
    redraw(body, finding ? partsOf(finding, form) : [element('p', 'hint', say('bugs.gone'))]);
  });
  const onClose = (): void => {
    stop();
    outlineNode(undefined);
  };
  openPage({ title: say(`bugs.kind.${kind}`), body, onClose });
  outlineNode(node);
  if (node !== undefined) revealNode(node);
}

const headlineOf = (finding: FindingView): JQuery =>
  element('p', 'bug-message').append(gradeIcon(finding), messageOf(finding));

/** On the flow as it is deployed now, so that a deploy shows whether a cure works. */
function openFindingReplay(finding: FindingView): void {
  const route = ofTab(currentTab() ?? '', 'replayFinding');
  openReplayPage({
    title: say('replay.title'),
    picker: headlineOf(finding),
    ask: (around, signal) => request('post', route, { finding: finding.id, around }, signal),
  });
}

function partsOf(finding: FindingView, form: JQuery): JQuery[] {
  const { nodes, places, rough, cure, others, story, accepted, test } = finding;
  const part = (title: string, ...content: JQuery[]): JQuery[] => [
    element('h4', 'subheading', say(`bugs.${title}`)),
    element('p', 'text').append(content),
  ];
  const nodeLink = (at: number): JQuery =>
    link(nearText(places[at] ?? ''), () => revealNode(nodes[at] ?? ''));
  const where = [
    nodeLink(0),
    ...(nodes.length > 1 ? [$('<span>').text(say('bugs.showsAt')), nodeLink(1)] : []),
    ...(others.length > 0
      ? [$('<div>').text(say('bugs.alsoAt', { names: others.map(nearText).join(', ') }))]
      : []),
  ];
  const saved = (name: string): JQuery =>
    $('<span>')
      .text(`${say('bugs.saved')} `)
      .append(link(name, () => openScenario(name)));
  return [
    ...(scanState().scan?.stale && isIdle() ? [notice('warning', say('bugs.stale'))] : []),
    headlineOf(finding),
    element('p', 'hint', say(`bugs.meaning.${gradeOf(finding)}`)),
    ...(accepted === undefined ? [] : [element('blockquote', 'note', accepted)]),
    element('div', 'toolbar').append(toolsFor(finding, form)),
    form,
    ...(test === undefined ? [] : [notice('success', saved(test))]),
    ...(nodes.length > 0 ? part('where', ...where) : []),
    ...(rough === null ? [] : part('rough', ...prose(sentence(nearText(rough))))),
    ...part('cure', ...prose(nearText(cure))),
    ...(story ? storyOf(story) : []),
  ];
}

function toolsFor(finding: FindingView, form: JQuery): JQuery[] {
  const { id, story, isTestable, test, accepted } = finding;
  const saves = { writes: true, disabled: !isIdle() };
  const askWhy = (): void => {
    const question = textForm({
      label: say('bugs.why'),
      value: '',
      submit: say('bugs.keepNote'),
      onSubmit: (note) => act('accept', { finding: id, note }).then(() => form.empty()),
      other: { label: say('cancel'), onClick: () => form.empty() },
    });
    form.empty().append(element('div', 'card').append(question)).find('input').trigger('focus');
  };
  const replay = {
    label: say('replay.title'),
    icon: 'film',
    writes: true,
    onClick: () => openFindingReplay(finding),
  };
  const save = {
    ...saves,
    label: say('bugs.save'),
    icon: 'save',
    onClick: () => act('saveFinding', { finding: id }),
  };
  const decide =
    accepted === undefined
      ? { ...saves, label: say('bugs.accept'), icon: 'check', onClick: askWhy }
      : {
          ...saves,
          label: say('bugs.unaccept'),
          icon: 'undo',
          onClick: () => act('unaccept', { finding: id }),
        };
  return [...(story ? [replay] : []), ...(isTestable && test === undefined ? [save] : []), decide].map(
    button,
  );
}
