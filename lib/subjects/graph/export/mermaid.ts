import { finishingNodes, transitionsOf, type Model } from '../model';
import { captionOf, finishLabelOf, labelOf } from './drawing';

/** All but plain words becomes Mermaid's entity codes, so that no name is read as syntax, Markdown or HTML. */
const escape = (text: string): string =>
  text.replace(
    /[^\p{L}\p{N} .,/?!+=-]|(?<=direction) |-(?=-)/giu,
    (character) => `#${character.codePointAt(0)};`,
  );

export function toMermaid(model: Model): string {
  const captions = model.states.map((state) => escape(captionOf(state).join(' ')));
  const steps = transitionsOf(model);
  const labelled = (lines: string[], around: (text: string) => string): string =>
    lines.length > 0 ? around(escape(lines.join(' '))) : '';
  const onArc = (lines: string[]): string => labelled(lines, (text) => `|"${text}"|`);
  const lines =
    model.kind === 'esg'
      ? [
          'flowchart LR',
          ...captions.map((caption, index) => `s${index}(["${caption}"])`),
          `finish(["${escape(']')}"])`,
          ...steps.map((step) => `s${step.from} -->${onArc(labelOf(model, step))} s${step.to}`),
          ...finishingNodes(model).map(
            (state) => `s${state} -->${onArc(finishLabelOf(model, state))} finish`,
          ),
        ]
      : [
          'stateDiagram-v2',
          ...captions.map((caption, index) => `state "${caption}" as s${index}`),
          '[*] --> s0',
          ...steps.map(
            (step) =>
              `s${step.from} --> s${step.to}${labelled(labelOf(model, step), (text) => ` : ${text}`)}`,
          ),
          ...model.states.flatMap(({ final }, index) => (final ? `s${index} --> [*]` : [])),
        ];
  return `${lines.join('\n  ')}\n`;
}
