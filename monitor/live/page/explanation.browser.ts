import { formatDuration } from '../../../lib/base/time/duration';
import { request } from './client.browser';
import { find, h } from './dom.browser';
import { clock, KINDS, placeOf } from './format.browser';
import type { Explanation, SourceLine } from '../protocol';

export async function openExplanation(id: string): Promise<void> {
  let parts: (HTMLElement | false)[];
  try {
    parts = explained((await (await request(`violations/${id}`)).json()) as Explanation);
  } catch (error) {
    parts = [title('No explanation'), h('p', {}, `It cannot be shown: ${(error as Error).message}.`)];
  }
  find('#explanation').replaceChildren(h('div', {}, ...parts));
  find<HTMLDialogElement>('dialog').showModal();
  find('dialog').scrollTop = 0;
}

function title(text: string): HTMLElement {
  return h('h2', { id: 'explanation-title' }, text);
}

function explained(explanation: Explanation): (HTMLElement | false)[] {
  const { kind, time, reason, event, expected, variables, source, history } = explanation;
  const part = (name: string, list: string, items: HTMLElement[]): HTMLElement | false =>
    items.length > 0 && h('section', {}, h('h3', {}, name), h(list, {}, ...items));
  const chip = (text: string): HTMLElement => h('li', {}, h('code', {}, text));
  const witnesses = history.map((witness) =>
    h('li', {}, h('small', {}, `${formatDuration(time - witness.time)} before`), h('code', {}, witness.text)),
  );
  return [
    title(KINDS[kind]),
    h('p.note', {}, `${clock(time)} · ${placeOf(explanation)}`),
    h('p.reason', {}, reason),
    part('The event', 'p.event', event === undefined ? [] : [h('code', {}, event)]),
    part('Expected', 'ul.chips.expected', expected.map(chip)),
    part(
      'Variables',
      'ul.chips.variables',
      variables.map(([name, value]) => chip(`${name} = ${value}`)),
    ),
    part('Specification', 'div.source', source.map(sourceLine)),
    part('What led here', 'ol.events', witnesses),
    saving(explanation),
  ];
}

function sourceLine({ number, text, marked }: SourceLine): HTMLElement {
  return h(marked ? 'mark' : 'div', {}, h('span', {}, String(number)), h('code', {}, text));
}

function saving({ id, specification, scenario }: Explanation): HTMLElement {
  const problem = h('p.problem', { role: 'alert' });
  const button = (tag: string, label: string, route: string, file: string): HTMLElement => {
    const element = h(tag, {}, label);
    element.addEventListener('click', () => {
      problem.textContent = '';
      download(`violations/${id}/${route}`, file).catch((error: Error) => {
        problem.textContent = `It cannot be saved: ${error.message}.`;
      });
    });
    return element;
  };
  const name = `${specification.replace(/[^\p{L}\p{N}_-]+/gu, '_')}-${id}`;
  return h(
    'footer',
    {},
    button('button.primary', 'Save as scenario', 'scenario', `${name}.jsonl`),
    scenario.forFlow && button('button', 'Save for a flow', 'flow-scenario', `${name}-flow.jsonl`),
    h(scenario.reproduces ? 'p.note' : 'p.caveat', {}, scenario.note),
    problem,
  );
}

/** A plain link could not carry the token. */
async function download(route: string, file: string): Promise<void> {
  const href = URL.createObjectURL(await (await request(route)).blob());
  h('a', { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
