import { button, element, icon, say } from '../base/widgets.browser';
import { eventRow } from '../base/events.browser';
import type { Output, Trial } from './protocol';

/** What came out of a trial, each with a button that makes it an expectation. */
export function outputsTable(
  { outputs, hasMoreOutputs }: Trial,
  expect: (output: Output) => unknown,
): JQuery[] {
  if (!outputs) return [];
  const rows = outputs.map((output) =>
    eventRow(output).append(
      output.isExpected
        ? element('span', 'expected')
            .attr({ role: 'img', 'aria-label': say('form.expected'), title: say('form.expected') })
            .append(icon('check'))
        : button({
            label: say('form.expect'),
            icon: 'plus',
            iconOnly: true,
            writes: true,
            onClick: () => expect(output),
          }),
    ),
  );
  return [
    element('h4', 'subheading', say('form.outputs')),
    rows.length > 0
      ? element('div', 'events').attr('data-kind', 'outputs').append(rows)
      : element('p', 'hint', say('scenario.empty')),
    ...(outputs.some(({ isExpected }) => !isExpected) ? [element('p', 'hint', say('form.expectTip'))] : []),
    ...(hasMoreOutputs ? [element('p', 'hint', say('scenario.more', { count: rows.length }))] : []),
  ];
}
