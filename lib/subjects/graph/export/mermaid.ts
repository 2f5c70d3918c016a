import { finishingNodes, transitionsOf, type Model } from '../model';
import { captionOf } from './drawing';

/** All but plain words becomes Mermaid's entity codes, so that no name is read as syntax, Markdown or HTML. */
const escape = (text: string): string =>
  text.replace(
    /[^\p{L}\p{N} .,/?!+=-]|(?<=direction) |-(?=-)/giu,
    (character) => `#${character.codePointAt(0)};`,
  );

export function toMermaid(model: Model): string {
  const captions = model.states.map((state) => escape(captionOf(state).join(' ')));
  const steps = transitionsOf(model);
  const lines =
    model.kind === 'esg'
      ? [
          'flowchart LR',
          ...captions.map((caption, index) => `s${index}(["${caption}"])`),
          `finish(["${escape(']')}"])`,
          ...steps.map(({ from, to }) => `s${from} --> s${to}`),
          ...finishingNodes(model).map((state) => `s${state} --> finish`),
        ]
      : [
          'stateDiagram-v2',
          ...captions.map((caption, index) => `state "${caption}" as s${index}`),
          '[*] --> s0',
          ...steps.map(({ from, event, to }) => `s${from} --> s${to} : ${escape(event)}`),
          ...model.states.flatMap(({ final }, index) => (final ? `s${index} --> [*]` : [])),
        ];
  return `${lines.join('\n  ')}\n`;
}
