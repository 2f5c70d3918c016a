import { RED } from '../shared/editor-kit.browser';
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
  /** If this fails, the user is told why. */
  onClick(): unknown;
}

export function button(options: ButtonOptions): JQuery {
  const { label, iconOnly, writes, disabled = false } = options;
  const made = $('<button type="button" class="red-ui-button red-ui-button-small shakedown-button">');
  if (options.icon) made.append(icon(options.icon));
  if (iconOnly) made.attr({ 'aria-label': label, title: label });
  else made.append($('<span>').text(label));
  return made.prop('disabled', disabled || (writes === true && !mayWrite())).on('click', (event) => {
    event.stopPropagation();
    Promise.resolve().then(options.onClick).catch(notifyFailure);
  });
}

/** Scrolls the canvas to a node, on whichever tab it is, and flashes it. */
export function revealNode(id: string): void {
  (RED.view.reveal as (id: string) => void)(id);
}
