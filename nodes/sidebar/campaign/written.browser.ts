import { openScenario } from '../scenarios/page.browser';
import type { Written } from '../tab/state';
import { element, link, notice, say } from '../base/widgets.browser';

/** What a search for tests gave, with faults of the flow itself first. */
export function writtenNotices({ count, scenarios, bugs, holes, tries }: Written): JQuery[] {
  const links = scenarios.map((name) => $('<div>').append(link(name, () => openScenario(name))));
  const wrote = (): JQuery =>
    notice(
      'success',
      element('div', 'written').append(
        $('<div>').text(say('written.wrote', { count: scenarios.length })),
        links,
      ),
    );
  return [
    ...bugs.map(({ file, reason }) => notice('error', say('written.bug', { reason, file }))),
    ...(scenarios.length > 0 ? [wrote()] : []),
    ...(count === 0 ? [notice('info', say('written.nothing', { count: tries }))] : []),
    ...(holes > 0 ? [notice('warning', say('written.holes', { count: holes }))] : []),
  ];
}
