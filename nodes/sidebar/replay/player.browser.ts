import { formatDuration } from '../../../lib/base/time/duration';
import { leadingMark, type Excerpt, type Moment, type Replay } from '../../../lib/kernel/replay/model';
import { notifyFailure } from '../base/request.browser';
import { button, element, say } from '../base/widgets.browser';
import type { OutputChoice } from '../tests/protocol';
import { lightUp } from './canvas.browser';
import { Playhead } from './playhead.browser';
import { StepList } from './steps.browser';
import { timelineOf, type Timeline } from './timeline.browser';
import { verdictOf } from './verdict.browser';

const STEP_MS = 600;
const SPEEDS = [1, 4, 16];

/** A replay with its controls. */
export class Player {
  private readonly head: Playhead;
  private readonly steps: StepList;
  private readonly timeline: Timeline;
  private readonly clock = element('span', 'clock');
  private readonly speed = element('select', 'speed').attr('aria-label', say('replay.speed'));
  private readonly buttons = {
    start: this.control('start', 'fast-backward', () => this.act(() => this.head.toTime(0))),
    back: this.control('back', 'step-backward', () => this.act(() => this.head.back())),
    play: this.control('play', 'play', () => this.toggle()),
    forward: this.control('forward', 'step-forward', () => this.act(() => this.head.forward())),
  };
  /** Stands for the playing that is going on, if any. */
  private playing?: object;
  private fetches = 0;

  constructor(
    private readonly view: JQuery,
    replay: Replay,
    fetch: (around: Moment) => Promise<Excerpt>,
    onExpect?: (output: OutputChoice) => unknown,
  ) {
    const fetchShowingIt = (around: Moment): Promise<Excerpt> => {
      this.showFetches(+1);
      return fetch(around).finally(() => this.showFetches(-1));
    };
    this.head = new Playhead(replay.excerpt, fetchShowingIt, () => this.show());
    this.steps = new StepList(replay, (index) => this.act(() => this.head.toRow(index)), onExpect);
    this.timeline = timelineOf(replay, (time) => this.act(() => this.head.toTime(time)));
    this.speed.append(SPEEDS.map((factor) => $('<option>').val(factor).text(`${factor}×`)));
    const busy = $('<i class="fa fa-circle-o-notch fa-spin shakedown-fetching">');
    view.append(
      verdictOf(replay, (mark) => this.act(() => this.head.toMark(mark))),
      element('div', 'toolbar').append(Object.values(this.buttons), this.speed, busy, this.clock),
      this.timeline.view,
      this.steps.view,
    );
    const mark = leadingMark(replay.marks);
    this.act(() => (mark ? this.head.toMark(mark) : this.head.toRow(0)));
  }

  close(): void {
    this.setPlaying(undefined);
    lightUp();
  }

  press(event: JQuery.KeyDownEvent): void {
    const moves: Record<string, () => unknown> = {
      ArrowUp: () => this.head.back(),
      ArrowLeft: () => this.head.back(),
      ArrowDown: () => this.head.forward(),
      ArrowRight: () => this.head.forward(),
      Home: () => this.head.toTime(0),
      End: () => this.head.toEnd(),
    };
    const move = moves[event.key];
    // A list of choices and a button have their own use for some keys, and the browser has for Alt.
    if ($(event.target).is('select') || event.altKey) return;
    if (move) this.act(move);
    else if (event.key === ' ' && !$(event.target).is('button, summary')) this.toggle();
    else return;
    // Or the editor would move the selected nodes too.
    event.stopPropagation();
    event.preventDefault();
  }

  private control(name: string, icon: string, onClick: () => void): JQuery {
    return button({ label: say(`replay.${name}`), icon, iconOnly: true, onClick });
  }

  /** Whatever the user does ends the playing. */
  private act(move: () => unknown): void {
    this.setPlaying(undefined);
    Promise.resolve(move()).catch(notifyFailure);
  }

  private toggle(): void {
    if (this.playing) return this.setPlaying(undefined);
    const playing = {};
    this.setPlaying(playing);
    void this.play(() => this.playing === playing)
      .catch(notifyFailure)
      .finally(() => this.playing === playing && this.setPlaying(undefined));
  }

  private async play(goesOn: () => boolean): Promise<void> {
    await (this.head.isAtEnd ? this.head.toTime(0) : this.head.forward());
    while (goesOn() && !this.head.isAtEnd) {
      await new Promise((resolve) => setTimeout(resolve, STEP_MS / Number(this.speed.val())));
      if (goesOn()) await this.head.forward();
    }
  }

  private setPlaying(playing: object | undefined): void {
    this.playing = playing;
    const name = playing ? 'pause' : 'play';
    const label = say(`replay.${name}`);
    this.buttons.play.attr({ 'aria-label': label, title: label }).find('i').attr('class', `fa fa-${name}`);
  }

  private showFetches(change: number): void {
    this.fetches += change;
    this.view.attr('aria-busy', String(this.fetches > 0));
  }

  private show(): void {
    const { excerpt, index, row, isAtStart, isAtEnd } = this.head;
    const time = row?.at[0] ?? 0;
    this.steps.show(excerpt, index);
    this.timeline.moveCursor(time);
    this.clock.text(formatDuration(time));
    const focused = this.view.find('button:focus');
    this.buttons.start.add(this.buttons.back).prop('disabled', isAtStart);
    this.buttons.forward.prop('disabled', isAtEnd);
    // A disabled button hears no keys.
    if (focused.is(':disabled')) this.steps.view[0]?.focus({ preventScroll: true });
    lightUp(row);
  }
}
