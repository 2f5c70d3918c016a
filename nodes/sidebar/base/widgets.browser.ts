import { RED } from '../../shared/editor/editor-kit.browser';
import { drawnNode } from './nodes.browser';
import { mayWrite, notifyFailure } from './request.browser';

const CATALOGUE = '@shakedown/node-red-shakedown/shakedown-sidebar';

/** A message of locales/en-US/sidebar.json, as plain text: put it in the page with `.text()`. */
export function say(key: string, values: Record<string, string | number> = {}): string {
  // The catalogue would act on `$t(…)` and `__name__` in a user's text, so that goes in afterwards.
  const texts = Object.entries(values).filter(([, value]) => typeof value === 'string');
  const slots = Object.fromEntries(texts.map(([name], index) => [name, `\uE000${index}\uE001`]));
  const translate = RED._ as (key: string, values: object) => string;
  return translate(`${CATALOGUE}:${key}`, { ...values, ...slots }).replace(
    /\uE000(\d+)\uE001/g,
    (_, index: string) => String(texts[Number(index)]?.[1]),
  );
}

/** An element with the class `shakedown-NAME`. */
export function element(tag: string, name: string, text?: string): JQuery {
  const made = $(`<${tag}>`).addClass(`shakedown-${name}`);
  return text === undefined ? made : made.text(text);
}

export function svg(tag: string, attributes: Record<string, string | number> = {}): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** By its name in Font Awesome 4.7, without `fa-`. */
export const icon = (name: string): JQuery => $('<i aria-hidden="true">').addClass(`fa fa-${name}`);

export interface ButtonOptions {
  label: string;
  icon?: string;
  /** Shows the label as a tooltip. */
  iconOnly?: boolean;
  /** It starts or saves something, so a read-only user finds it disabled. */
  writes?: boolean;
  disabled?: boolean;
  primary?: boolean;
  /** If this fails, the user is told why. */
  onClick(): unknown;
}

export function button(options: ButtonOptions): JQuery {
  const { label, iconOnly, writes, disabled = false } = options;
  const made = $('<button type="button" class="red-ui-button red-ui-button-small shakedown-button">');
  if (options.primary) made.addClass('primary');
  if (options.icon) made.append(icon(options.icon));
  if (iconOnly) made.attr({ 'aria-label': label, title: label });
  else made.append($('<span>').text(label));
  const click = oneAtATime(() => {
    made.addClass('shakedown-waiting');
    return Promise.resolve()
      .then(options.onClick)
      .finally(() => made.removeClass('shakedown-waiting'));
  });
  return made.prop('disabled', disabled || (writes === true && !mayWrite())).on('click', (event) => {
    event.stopPropagation();
    // The second half of a double click, which may be on a button that has only just come there.
    if (!(writes && Number(event.detail) > 1)) click().catch(notifyFailure);
  });
}

/** Leaves out a call that comes while the last one is under way. */
export function oneAtATime(task: () => unknown): () => Promise<void> {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      await task();
    } finally {
      isBusy = false;
    }
  };
}

/** Opens another page of the sidebar. */
export function link(text: string, onClick: () => void): JQuery {
  return element('a', 'link', text)
    .attr('href', '#')
    .on('click', (event) => {
      event.preventDefault();
      onClick();
    });
}

const NOTICE_ICONS = {
  info: 'info-circle',
  success: 'check-circle',
  warning: 'exclamation-triangle',
  error: 'times-circle',
};

export function notice(kind: keyof typeof NOTICE_ICONS, content: string | JQuery): JQuery {
  const body = element('div', 'notice-text');
  return element('div', 'notice')
    .attr('data-kind', kind)
    .append(
      icon(NOTICE_ICONS[kind]),
      typeof content === 'string' ? body.text(content) : body.append(content),
    );
}

/** The engines' notes are clauses. */
export const sentence = (clause: string): string =>
  clause.replace(/^\p{Ll}(?=\p{L}* \p{L})/u, (letter) => letter.toUpperCase()).replace(/(?<![.?!])$/, '.');

export const failureNotice = (error: unknown): JQuery =>
  notice('error', sentence((error as Error).message)).attr('role', 'alert');

export const busyHint = (text: string): JQuery =>
  element('p', 'hint').append(icon('circle-o-notch fa-spin'), ' ', $('<span>').text(text));

/** Text in which backticks mark code. */
export const prose = (text: string): JQuery[] =>
  text.split('`').map((part, at) => $(at % 2 === 1 ? '<code>' : '<span>').text(part));

/** Replaces an element's children. Those that stay keep their handlers, and the keyboard keeps its place. */
export function redraw(parent: JQuery, children: JQuery[]): void {
  const focusable = (): JQuery => parent.find('button, a, input, summary');
  const focused = focusable().filter(':focus');
  const nameOf = (control: JQuery): string => control.attr('aria-label') ?? control.text();
  for (const child of children) child.detach();
  parent.empty().append(children);
  if (focused.length === 0) return;
  const twin = focusable().filter((_, each) => nameOf($(each)) === nameOf(focused));
  twin[0]?.focus({ preventScroll: true });
}

interface FormOptions {
  label: string;
  value: string;
  submit: string;
  /** If this fails, the form says why. */
  onSubmit(text: string): Promise<unknown>;
  other: ButtonOptions;
}

/** One line of text to type, and two buttons. */
export function textForm({ label, value, submit, onSubmit, other }: FormOptions): JQuery {
  const input = $('<input type="text">').val(value).prop('disabled', !mayWrite());
  const fault = element('p', 'fault').attr('role', 'alert');
  const send = oneAtATime(() =>
    onSubmit(String(input.val())).catch(({ message }: Error) => {
      input.addClass('input-error');
      fault.text(sentence(message));
    }),
  );
  input.on('input', () => void (input.removeClass('input-error'), fault.empty()));
  // The editor's shortcuts would otherwise act on the canvas.
  input.on('keydown', (event) => {
    event.stopPropagation();
    if (event.key === 'Enter') void send();
  });
  const buttons = [button({ label: submit, primary: true, writes: true, onClick: send }), button(other)];
  return element('div', 'form').append(
    $('<label>').text(label).append(input),
    fault,
    element('div', 'toolbar').append(buttons),
  );
}

let revealing = false;

/** While this is so, a change of tab is the sidebar's own doing, and an open page stays open. */
export const isRevealing = (): boolean => revealing;

/** Scrolls the canvas to a node, on whichever tab it is, and flashes it. */
export function revealNode(id: string): void {
  // For a configuration node the editor would show another sidebar.
  if (!drawnNode(id)) return;
  revealing = true;
  try {
    (RED.view.reveal as (id: string) => void)(id);
  } finally {
    revealing = false;
  }
}
