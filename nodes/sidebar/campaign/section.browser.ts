import type { Section } from '../base/shell.browser';
import type { CampaignView, ReadyTab } from '../tab/state';
import { act, isIdle, look, onState, readyTab } from '../base/store.browser';
import { button, element, notice, redraw, say, sentence } from '../base/widgets.browser';
import { markNotices } from './marks.browser';
import { scoreOf, scoreText } from './score.browser';
import { survivorsOf } from './survivors.browser';
import { writtenNotices } from './written.browser';

export const campaignSection = (): Section => ({
  id: 'campaign',
  title: say('campaign.title'),
  mount(body, summary) {
    onState(() => {
      const tab = readyTab();
      const campaign = tab?.campaign;
      summary.text(campaign ? (campaign.stale ? say('status.stale') : scoreText(campaign)) : '');
      redraw(body, [
        element('div', 'toolbar').append(toolsFor(tab)),
        ...(tab?.written ? writtenNotices(tab.written) : []),
        ...(campaign ? resultsOf(campaign) : [element('p', 'hint', say('campaign.none'))]),
        ...(tab ? markNotices(tab) : []),
      ]);
    });
  },
});

function toolsFor(tab: ReadyTab | undefined): JQuery[] {
  const { campaign, scenarios = [] } = tab ?? {};
  const hasNoSurvivor = campaign?.undetected === 0 && !campaign.stale;
  return [
    button({
      label: say('campaign.run'),
      icon: 'bug',
      writes: true,
      disabled: !isIdle() || scenarios.length === 0,
      onClick: () => act('mutate'),
    }),
    button({
      label: say('campaign.improve'),
      icon: 'magic',
      writes: true,
      disabled: !isIdle() || hasNoSurvivor,
      onClick: () => act('improve'),
    }).attr('title', say('campaign.improveTip')),
    element('span', 'spacer'),
    button({
      label: say('campaign.report'),
      icon: 'external-link',
      iconOnly: true,
      disabled: !campaign,
      onClick: openReport,
    }),
  ];
}

// Fetched and not linked to, because only the editor's own requests carry the user's token.
async function openReport(): Promise<void> {
  const { html } = await look<{ html: string }>('report');
  window.open(URL.createObjectURL(new Blob([html], { type: 'text/html' })));
}

function resultsOf(campaign: CampaignView): JQuery[] {
  const { stale, counts, warnings, notes, mutants } = campaign;
  const aside = element('details', 'aside').append(
    $('<summary>').text(say('campaign.notes')),
    notes.map((note) => element('p', 'hint', sentence(note))),
  );
  return [
    ...(stale && isIdle() ? [notice('warning', say(`campaign.stale.${stale}`))] : []),
    scoreOf(campaign),
    ...(counts.Pending > 0 ? [notice('info', say('campaign.sample'))] : []),
    ...warnings.map((warning) => notice('warning', sentence(warning))),
    ...(mutants.length > 0 ? [survivorsOf(campaign)] : []),
    ...(notes.length > 0 ? [aside] : []),
  ];
}
