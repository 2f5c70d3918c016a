import type { Excerpt, Moment, Replay } from '../../../lib/kernel/replay/model';
import { RED } from '../../shared/editor/editor-kit.browser';
import { ofTab, request } from '../base/request.browser';
import { currentTab, openPage } from '../base/shell.browser';
import { button, element, icon, notice, say, sentence } from '../base/widgets.browser';
import { Player } from './player.browser';

export interface ReplayChoice {
  /** The names of those to choose from. The first is replayed at once. */
  scenarios: string[];
  /** A mutant's id. Without one, the original runs alone. */
  mutant?: string;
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
  let player: Player | undefined;
  let waiting = new AbortController();
  const stage = element('div', 'stage');

  /** One request at a time: aborting the last ends its process. */
  const ask = <Answer>(around?: Moment): Promise<Answer> => {
    waiting.abort();
    waiting = new AbortController();
    return request('post', ofTab(tab, 'replay'), { scenario, mutant, around }, waiting.signal);
  };

  const load = async (): Promise<void> => {
    player?.close();
    stage
      .empty()
      .append(
        element('p', 'hint').append(
          icon('circle-o-notch fa-spin'),
          ' ',
          $('<span>').text(say('replay.running')),
        ),
      );
    const answer = ask<Replay>();
    const { signal } = waiting;
    try {
      const replay = await answer;
      player = new Player(stage.empty(), replay, (around) => ask<Excerpt>(around));
    } catch (error) {
      if (signal.aborted) return;
      const problem = notice('error', sentence((error as Error).message));
      const again = button({ label: say('replay.again'), icon: 'refresh', onClick: load });
      stage.empty().append(problem.attr('role', 'alert'), element('div', 'toolbar').append(again));
    }
  };

  const picker = $('<select>')
    .attr('aria-label', say('replay.scenario'))
    .append(scenarios.map((name) => $('<option>').val(name).text(name)))
    .on('change', () => {
      scenario = String(picker.val());
      void load();
    });
  // The parts of a replay must all come from one version of the flow.
  const reload = (): void => void load();
  RED.events.on('deploy', reload);
  openPage({
    title: scenarios.length > 1 ? say('replay.title') : say('replay.of', { scenario }),
    body: element('div', 'replay').append(scenarios.length > 1 ? picker : $(), stage),
    onKey: (event) => player?.press(event),
    onClose() {
      RED.events.off('deploy', reload);
      waiting.abort();
      player?.close();
    },
  });
  void load();
}
