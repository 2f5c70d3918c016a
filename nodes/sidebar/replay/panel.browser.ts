import type { Excerpt, Moment, Replay } from '../../../lib/kernel/replay/model';
import { RED } from '../../shared/editor/editor-kit.browser';
import { ofTab, request } from '../base/request.browser';
import { currentTab, openPage } from '../base/shell.browser';
import { busyHint, button, element, failureNotice, say } from '../base/widgets.browser';
import type { Draft, OutputChoice } from '../tests/protocol';
import { Player } from './player.browser';

export interface ReplayChoice {
  /** The names of those to choose from. The first is replayed at once. */
  scenarios: string[];
  /** A mutant's id. Without one, the original runs alone. */
  mutant?: string;
}

let openDraft: ((draft: Draft) => Promise<void>) | undefined;

/** Takes the test that is made when the user asks to expect an output. */
export function onExpectation(open: NonNullable<typeof openDraft>): void {
  openDraft = open;
}

export function replayButton(choice: ReplayChoice, iconOnly = false): JQuery {
  return button({
    label: say('replay.title'),
    icon: 'film',
    iconOnly,
    writes: true,
    onClick: () => openReplay(choice),
  });
}

function openReplay({ scenarios, mutant }: ReplayChoice): void {
  const tab = currentTab() ?? '';
  let [scenario = ''] = scenarios;
  const picker = $('<select>')
    .attr('aria-label', say('replay.scenario'))
    .append(scenarios.map((name) => $('<option>').val(name).text(name)))
    .on('change', () => void (scenario = String(picker.val())));
  openReplayPage({
    title: scenarios.length > 1 ? say('replay.title') : say('replay.of', { scenario }),
    picker: scenarios.length > 1 ? picker : undefined,
    ask: (around, signal) => request('post', ofTab(tab, 'replay'), { scenario, mutant, around }, signal),
    draftFor: (output) => request('post', ofTab(tab, 'expectInScenario'), { scenario, output }),
  });
}

interface ReplayPage {
  title: string;
  /** When it changes, the replay is loaded again. */
  picker?: JQuery;
  /** Gives the replay, or with `around` an excerpt of it. */
  ask(around: Moment | undefined, signal: AbortSignal): Promise<unknown>;
  /** Gives a test that expects an output. With it, outputs have a button for that. */
  draftFor?(output: OutputChoice): Promise<Draft>;
}

export function openReplayPage({ title, picker = $(), ask: send, draftFor }: ReplayPage): void {
  let player: Player | undefined;
  let waiting = new AbortController();
  const stage = element('div', 'stage');

  /** One request at a time: aborting the last ends its process. */
  const ask = <Answer>(around?: Moment): Promise<Answer> => {
    waiting.abort();
    waiting = new AbortController();
    return send(around, waiting.signal) as Promise<Answer>;
  };

  const expect =
    draftFor &&
    (async (output: OutputChoice): Promise<void> => {
      const draft = await draftFor(output);
      if (!stage[0]?.isConnected) return;
      player?.close();
      await openDraft?.(draft);
    });

  const load = async (): Promise<void> => {
    player?.close();
    stage.empty().append(busyHint(say('replay.running')));
    const answer = ask<Replay>();
    const { signal } = waiting;
    try {
      const replay = await answer;
      player = new Player(stage.empty(), replay, (around) => ask<Excerpt>(around), expect);
    } catch (error) {
      if (signal.aborted) return;
      const again = button({ label: say('replay.again'), icon: 'refresh', onClick: load });
      stage.empty().append(failureNotice(error), element('div', 'toolbar').append(again));
    }
  };

  // The parts of a replay must all come from one version of the flow.
  const reload = (): void => void load();
  RED.events.on('deploy', reload);
  openPage({
    title,
    body: element('div', 'replay').append(picker.on('change', reload), stage),
    onKey: (event) => player?.press(event),
    onClose() {
      RED.events.off('deploy', reload);
      waiting.abort();
      player?.close();
    },
  });
  void load();
}
